{% from "encode/_columns.sql" import columns %}
-- answers -> score_levels: for each class, the rows in and outside it at each level of its score.
-- The score is the class's share of B, uniform when B is 0, to 12 decimals so that ties are ties.
SELECT scored_class, score,
    CAST(count(CASE WHEN class_id = scored_class THEN 1 END) AS {{ DOUBLE }}) AS inside,
    CAST(count(CASE WHEN class_id <> scored_class THEN 1 END) AS {{ DOUBLE }}) AS outside
FROM (
    SELECT class_id, scored_class,
        floor(coalesce(membership / NULLIF(total, 0), {{ 1 / classes | length }}) * {{ 1e12 }} + {{ 0.5 }}) AS score
    FROM (
        SELECT class_id, {% call(c) sum_over(classes) %}m{{ c.id }}{% endcall %} AS total,
            {{ unpivot(classes | map(attribute="id") | list, columns(classes, "m"), "scored_class", "membership") }}
        FROM {{ ref("answers") }}
    ) AS each_class
) AS shares
GROUP BY scored_class, score
