-- weights, votes -> shares: each voter's JDCN and its share of the query's votes.
SELECT
    query_id,
    point_id,
    class_id,
    row_count,
    CAST((SELECT sum(weight) FROM {{ ref("weights") }}) - distance AS INTEGER) AS jdcn,
    CAST(votes AS {{ DOUBLE }}) / CAST(sum(votes) OVER (PARTITION BY query_id) AS {{ DOUBLE }}) AS share,
    sum(row_count) OVER (PARTITION BY query_id) AS support
FROM {{ ref("votes") }}
