{% from "rough/_keys.sql" import same_key %}
-- row_terms, certainties -> positive_region: each subset's fuzzy positive region: the sum over the rows of
-- POS(i) = max over terms of min(membership, certainty). A term without a doubt has certainty 1.
SELECT subset_id, sum(CAST(positive AS DECIMAL(18, 0))) AS positive
FROM (
    SELECT r.subset_id, max(least(r.membership, coalesce(c.certainty, {{ ONE }}))) AS positive
    FROM {{ ref("row_terms") }} AS r
    LEFT JOIN {{ ref("certainties") }} AS c ON c.subset_id = r.subset_id AND {{ same_key(keys, "c", "r") }}
    GROUP BY r.subset_id, r.row_number
) AS by_row
GROUP BY subset_id
