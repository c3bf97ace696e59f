-- members, open_nodes, codes -> histogram: the mass of each class in each cell of each open node. It is the
-- one pass over the data that a level needs. A slot is a node and an attribute as one number, which sorts quicker.
SELECT m.node_id, c.attribute, m.first_slot + c.attribute AS slot, c.code, m.class_id, sum(m.mass) AS mass
FROM (
    SELECT m.node_id, o.first_slot, m.pattern_id, m.class_id, ceil(m.weight * m.copies) AS mass
    FROM {{ ref("members") }} AS m
    JOIN {{ ref("open_nodes") }} AS o ON o.node_id = m.node_id
) AS m
JOIN {{ ref("codes") }} AS c ON c.pattern_id = m.pattern_id
GROUP BY m.node_id, m.first_slot, c.attribute, c.code, m.class_id
