-- How much of each class each node of this level holds.
-- In:  members (node_id, class_id, row_count, weight, at_home)
-- Out: node_id, class_id, mass, home_rows
SELECT
    node_id,
    class_id,
    sum(weight * row_count) AS mass,
    CAST(sum(CASE WHEN at_home THEN row_count ELSE 0 END) AS BIGINT) AS home_rows
FROM {{ ref("members") }}
GROUP BY node_id, class_id
