-- query_granules, granules -> summed_scores: for each class, the sum of the values of the row's granules.
-- Granulation 0 has no condition. Its one granule holds every row, and its values are the prior.
SELECT query_id{% for c in classes %}, CAST(sum(value_{{ c.id }}) AS BIGINT) AS s{{ c.id }}{% endfor %}

FROM (
    SELECT query_id, granulation, depth, granule FROM {{ ref("query_granules") }}
    UNION ALL
    SELECT query_id, 0, 0, 0 FROM {{ ref("queries") }}
) AS own_granules
{# Under an inner join DuckDB would group the rows before it as well, at several times the cost. #}
LEFT JOIN {{ ref("granules") }} USING (granulation, depth, granule)
GROUP BY query_id
