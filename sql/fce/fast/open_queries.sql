-- queries, exact -> open_queries: those that need a search.
SELECT * FROM {{ ref("queries") }} AS q
WHERE NOT EXISTS (SELECT 1 FROM {{ ref("exact") }} WHERE exact.query_id = q.query_id)
