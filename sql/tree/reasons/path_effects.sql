-- votes, paths, nodes, node_shares -> path_effects: how the tests of each attribute changed each class's
-- share on the way down to the rules that fired. With the root's share they add up to the membership.
SELECT fired.query_id, parent.attribute_id, below.class_id,
    {{ stable_sum("fired.strength * (below.share - above.share)") }} AS effect
FROM (SELECT DISTINCT query_id, node_id, strength FROM {{ ref("votes") }}) AS fired
JOIN {{ ref("paths") }} ON paths.leaf_id = fired.node_id
JOIN {{ ref("nodes") }} AS child ON child.node_id = paths.node_id
JOIN {{ ref("nodes") }} AS parent ON parent.node_id = child.parent_id
JOIN {{ ref("node_shares") }} AS below ON below.node_id = child.node_id
JOIN {{ ref("node_shares") }} AS above ON above.node_id = parent.node_id AND above.class_id = below.class_id
GROUP BY fired.query_id, parent.attribute_id, below.class_id
