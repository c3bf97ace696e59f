-- The evaluation vector B, which adds up to 1.
-- In:  votes
-- Out: query_id, class_id, membership, jdcn and support (which a tree does not have)
SELECT
    query_id,
    class_id,
    {{ stable_sum("contribution") }} AS membership,
    CAST(NULL AS INTEGER) AS jdcn,
    CAST(NULL AS BIGINT) AS support
FROM {{ ref("votes") }}
GROUP BY query_id, class_id
