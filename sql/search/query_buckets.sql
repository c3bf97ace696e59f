{% from "search/_keys.sql" import bucket with context %}
-- open_queries, blocks, buckets -> query_buckets: each query's bucket in each block, and its size.
SELECT keyed.query_id, keyed.block_count, keyed.bucket, coalesce(buckets.size, 0) AS size
FROM (
    SELECT q.query_id, blocks.block_count, {{ bucket(layout, "q") }} AS bucket
    FROM open_queries AS q
    CROSS JOIN blocks
) AS keyed
LEFT JOIN buckets ON buckets.bucket = keyed.bucket
