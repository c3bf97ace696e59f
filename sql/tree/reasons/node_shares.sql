-- paths, shares, classes -> node_shares: each class's share of the training mass under each node.
-- A leaf that no training row reached has no mass, and keeps the shares that it votes with.
SELECT paths.node_id, classes.class_id,
    CASE WHEN min(paths.leaf_id) = paths.node_id THEN max(coalesce(shares.share, 0))
        ELSE {{ stable_sum("paths.mass * coalesce(shares.share, 0)") }} / {{ stable_sum("paths.mass") }} END AS share
FROM {{ ref("paths") }}
CROSS JOIN {{ ref("classes") }}
LEFT JOIN {{ ref("shares") }} ON shares.node_id = paths.leaf_id AND shares.class_id = classes.class_id
GROUP BY paths.node_id, classes.class_id
