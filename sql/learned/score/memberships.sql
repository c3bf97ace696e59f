-- weights, votes -> memberships: each class's share of a query's votes, with the highest JDCN and the voting
-- rows.
SELECT
    query_id,
    class_id,
    CAST(sum(votes) AS {{ DOUBLE }}) / CAST(sum(sum(votes)) OVER (PARTITION BY query_id) AS {{ DOUBLE }}) AS membership,
    (SELECT sum(weight) FROM {{ ref("weights") }}) - min(distance) AS jdcn,
    sum(sum(row_count)) OVER (PARTITION BY query_id) AS support
FROM {{ ref("votes") }}
GROUP BY query_id, class_id
