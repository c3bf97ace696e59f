{% from "encode/_planes.sql" import distance, masks %}
-- covers, cover_patterns -> covered: the patterns within each query's bound, some more than once.
SELECT q.query_id, p.pattern_id, p.class_id, p.row_count, {{ masks(layout) }}
FROM {{ ref("cover_patterns") }} AS p
JOIN {{ ref("covers") }} AS q ON q.bucket = p.bucket
WHERE {{ distance(layout) }} <= q.bound
