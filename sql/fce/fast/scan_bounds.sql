{% from "encode/_planes.sql" import distance, planes, same_partition, scattered %}
-- open_queries or uncovered, patterns -> scan_bounds: each query's fewest mismatches among a few scattered
-- patterns. Filtering pairs by this bound costs far less than ranking them all.
SELECT q.query_id, {{ planes(layout, "q") }}, glance.bound
FROM {{ queries }} AS q
JOIN (
    SELECT q.query_id,
        min({{ distance(layout) }}) AS bound
{% if size %}
    FROM {{ queries }} AS q
    JOIN {{ scattered(layout, ref("patterns"), size) }} AS p ON {{ same_partition(layout) }}TRUE
{% else %}
    FROM {{ ref("patterns") }} AS p
    CROSS JOIN {{ queries }} AS q
{% endif %}
    GROUP BY q.query_id
) AS glance ON glance.query_id = q.query_id
