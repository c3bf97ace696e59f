{% from "fce/fast/index/_keys.sql" import BLOCKS %}
-- ranked_buckets -> cheapest: the partition whose cover holds the fewest patterns, unless a scan
-- would cost less. The minimum is taken over the cost and the partition packed into one number.
SELECT query_id, min(cost * {{ BLOCKS }} + block_count) % {{ BLOCKS }} AS block_count
FROM (
    SELECT query_id, block_count, CAST(sum(size) AS BIGINT) AS cost
    FROM {{ ref("ranked_buckets") }}
    GROUP BY query_id, block_count
) AS costs
WHERE cost <= {{ largest }}
GROUP BY query_id
