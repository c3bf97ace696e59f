-- open_queries, cheapest -> uncovered: the queries left for the scan.
SELECT * FROM open_queries AS q
WHERE NOT EXISTS (SELECT 1 FROM cheapest WHERE cheapest.query_id = q.query_id)
