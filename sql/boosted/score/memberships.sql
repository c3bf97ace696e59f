-- class_odds -> memberships: the odds as shares of their total, which is the softmax of the scores.
SELECT query_id, class_id,
    odds / CAST(sum(odds) OVER (PARTITION BY query_id) AS {{ DOUBLE }}) AS membership,
    CAST(NULL AS INTEGER) AS jdcn, CAST(NULL AS BIGINT) AS support
FROM {{ ref("class_odds") }}
