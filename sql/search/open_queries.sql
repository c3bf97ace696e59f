-- queries, exact -> open_queries: those that need a search.
SELECT * FROM queries AS q
WHERE NOT EXISTS (SELECT 1 FROM exact WHERE exact.query_id = q.query_id)
