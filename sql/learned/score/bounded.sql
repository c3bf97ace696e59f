-- In: located, bounds. Out: each query's sketch and bound.
SELECT b.query_id, b.bound, {{ sketch }}
FROM bounds AS b
JOIN located AS q ON q.query_id = b.query_id
