-- patterns -> root: the members of the first level. Every pattern starts wholly in the root, node 1. Weights
-- are whole numbers of small units, so their sums are exact in any order. `is_strongest` marks the one path
-- of a row that takes the larger membership at every split.
-- `copies` is the pattern's rows or, if they have weights, their sum scaled to a mean of 1.
SELECT
    CAST(1 AS BIGINT) AS node_id,
    pattern_id,
    class_id,
    {{ copies }} * {{ scale }} AS copies,
    CAST({{ whole_row }} AS {{ DOUBLE }}) AS weight,
    TRUE AS is_strongest
FROM {{ ref("patterns") }}
