-- query_granules, changes -> credits: the changes of a row's answers, summed for the attribute that each asks about.
SELECT query_id, attribute_id{% for c in classes %}, CAST(sum(e{{ c.id }}) AS BIGINT) AS e{{ c.id }}{% endfor %}

FROM (
    SELECT query_id, conditions.granulation, place AS depth, granule & ((1 << CAST(place AS INTEGER)) - 1) AS granule
    FROM {{ ref("query_granules") }}
    JOIN {{ ref("conditions") }} ON conditions.granulation = query_granules.granulation
) AS paths
LEFT JOIN {{ ref("changes") }} USING (granulation, depth, granule)
GROUP BY query_id, attribute_id
