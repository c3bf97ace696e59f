{% from "rough/_keys.sql" import words %}
-- members -> cuts: for each term and each membership in it, the rows with at least that membership
-- and those of their largest class, and the next lower membership.
SELECT subset_id, {{ words(keys) }}, membership,
    coalesce(lead(membership) OVER downward, 0) AS next_membership,
    sum(count(*)) OVER downward AS cut_size,
    max(max(class_size)) OVER downward AS majority
FROM (
    SELECT subset_id, {{ words(keys) }}, membership,
        count(*) OVER (PARTITION BY subset_id, {{ words(keys) }}, class_id ORDER BY membership DESC) AS class_size
    FROM members
) AS counted
GROUP BY subset_id, {{ words(keys) }}, membership
WINDOW downward AS (PARTITION BY subset_id, {{ words(keys) }} ORDER BY membership DESC)
