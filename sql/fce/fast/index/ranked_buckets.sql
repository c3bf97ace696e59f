{% from "fce/fast/index/_keys.sql" import BLOCKS %}
-- query_buckets, bounds -> ranked_buckets: the buckets that each partition would have to search.
-- A pattern with at most u mismatches equals the query on one of any u + 1 blocks of a partition.
-- So of m blocks, the m - u - 1 with the largest buckets can be left out. Partitions with many more
-- blocks than that have buckets too large to be worth ranking.
{% set MOST_QUARTERS = 7 %}{# of the u + 1 blocks needed #}
SELECT *
FROM (
    SELECT b.query_id, b.block_count, b.bucket, b.size, bounds.bound,
        row_number() OVER (PARTITION BY b.query_id * {{ BLOCKS }} + b.block_count ORDER BY b.size DESC) AS place
    FROM {{ ref("query_buckets") }} AS b
    JOIN {{ ref("bounds") }} ON bounds.query_id = b.query_id
    WHERE b.block_count > bounds.bound AND 4 * b.block_count <= {{ MOST_QUARTERS }} * (CAST(bounds.bound AS INTEGER) + 1)
) AS ranked
WHERE place >= block_count - bound
