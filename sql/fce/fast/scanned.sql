{% from "encode/_planes.sql" import distance, mask_names, masks, planes, same_partition %}
-- scan_bounds, patterns -> scanned: every pattern within each query's bound.
{% if not each_pattern %}
-- Patterns of one class that differ on the same attributes count alike, so they merge as they
-- stream past: a query that ties with most of the training set stays small.
{% endif %}
SELECT query_id, min(pattern_id) AS pattern_id, class_id, sum(CAST(row_count AS {{ DOUBLE }})) AS row_count, {{ mask_names(layout) }}
FROM (
    SELECT q.query_id, p.pattern_id, p.class_id, p.row_count,
        {{ masks(layout) }}
{% set columns %}pattern_id, class_id, {{ copies }} AS row_count, {{ planes(layout) }}{% endset %}
{% if is_short %}
    FROM (SELECT {{ columns }} FROM {{ ref("patterns") }}) AS p
    CROSS JOIN {{ ref("scan_bounds") }} AS q
    WHERE {{ distance(layout) }} <= q.bound
{% else %}
    {# DuckDB reads a small table on one thread, but the result of a DISTINCT on all. #}
    FROM (SELECT DISTINCT * FROM {{ ref("scan_bounds") }}) AS q
    JOIN (SELECT DISTINCT {{ columns }} FROM {{ ref("patterns") }}) AS p
        ON {{ same_partition(layout) }}{{ distance(layout) }} <= q.bound
{% endif %}
) AS close_pairs
GROUP BY query_id, class_id, {{ mask_names(layout) }}{% if each_pattern %}, pattern_id{% endif %}
