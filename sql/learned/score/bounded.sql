-- In: located, bounds. Out: each query's sketches and bound.
SELECT b.query_id, b.bound, {{ sketches }}
FROM {{ ref("bounds") }} AS b
JOIN {{ ref("located") }} AS q ON q.query_id = b.query_id
