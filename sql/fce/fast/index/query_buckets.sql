{% from "fce/fast/index/_keys.sql" import bucket with context %}
-- open_queries, blocks, buckets -> query_buckets: each query's bucket in each block, unless empty.
SELECT keyed.query_id, keyed.block_count, keyed.bucket, buckets.size
FROM (
    SELECT q.query_id, blocks.block_count, {{ bucket(layout, "q") }} AS bucket
    FROM {{ ref("open_queries") }} AS q
    CROSS JOIN {{ ref("blocks") }}
) AS keyed
JOIN {{ ref("buckets") }} ON buckets.bucket = keyed.bucket
