{% from "encode/_planes.sql" import planes %}
-- ranked_buckets, cheapest -> covers: the buckets to search for each query.
SELECT q.query_id, b.bucket, b.bound, {{ planes(layout, "q") }}
FROM {{ ref("ranked_buckets") }} AS b
JOIN {{ ref("cheapest") }} ON cheapest.query_id = b.query_id AND cheapest.block_count = b.block_count
JOIN {{ ref("open_queries") }} AS q ON q.query_id = b.query_id
