-- query_buckets, bounds -> ranked_buckets
-- A pattern with at most u mismatches equals the query on one of any u + 1 blocks of a partition.
-- So in each partition with enough blocks, the u + 1 smallest buckets hold every such pattern.
SELECT *
FROM (
    SELECT b.query_id, b.block_count, b.bucket, b.size, bounds.bound,
        row_number() OVER (PARTITION BY b.query_id, b.block_count ORDER BY b.size) AS place
    FROM query_buckets AS b
    JOIN bounds ON bounds.query_id = b.query_id
    WHERE b.block_count > bounds.bound AND b.size <= {{ largest }}
) AS ranked
WHERE place <= bound + 1
