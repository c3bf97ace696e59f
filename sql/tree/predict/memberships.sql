-- votes -> memberships: the evaluation vector B, which adds up to 1. A tree has no JDCN or support.
SELECT
    query_id,
    class_id,
    {{ stable_sum("contribution") }} AS membership,
    CAST(NULL AS INTEGER) AS jdcn,
    CAST(NULL AS BIGINT) AS support
FROM {{ ref("votes") }}
GROUP BY query_id, class_id
