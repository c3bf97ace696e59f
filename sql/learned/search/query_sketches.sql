-- bounds, query_signatures -> query_sketches: each query's sketches and bound.
SELECT b.query_id, b.bound, {{ sketches }}
FROM {{ ref("bounds") }} AS b
JOIN {{ ref("query_signatures") }} AS q ON q.query_id = b.query_id
