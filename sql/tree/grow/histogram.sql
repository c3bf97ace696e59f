-- members, open_nodes, codes -> histogram: the mass of each class in each cell of each open node. It is the
-- one pass over the data that a level needs.
SELECT m.node_id, c.attribute, c.code, m.class_id, sum(ceil(m.weight * m.copies)) AS mass
FROM {{ ref("members") }} AS m
JOIN {{ ref("open_nodes") }} AS o ON o.node_id = m.node_id
JOIN {{ ref("codes") }} AS c ON c.pattern_id = m.pattern_id
GROUP BY m.node_id, c.attribute, c.code, m.class_id
