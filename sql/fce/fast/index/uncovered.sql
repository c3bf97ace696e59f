-- open_queries, cheapest -> uncovered: the queries left for the scan.
SELECT * FROM {{ ref("open_queries") }} AS q
WHERE NOT EXISTS (SELECT 1 FROM {{ ref("cheapest") }} WHERE cheapest.query_id = q.query_id)
