-- Every pattern starts wholly in the root, node 1. Weights are whole numbers of small units, so
-- their sums are exact in any order. A row is at home in the nodes on its strongest path.
-- In:  patterns (pattern_id, class_id, row_count)
-- Out: node_id, pattern_id, class_id, row_count, weight, at_home
SELECT
    CAST(1 AS BIGINT) AS node_id,
    pattern_id,
    class_id,
    row_count,
    CAST({{ whole_row }} AS {{ DOUBLE }}) AS weight,
    TRUE AS at_home
FROM {{ ref("patterns") }}
