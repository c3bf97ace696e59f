-- row_codes, nodes, branches -> matches: how far one row meets each condition of the tree, where it does at all.
SELECT b.child_id, child.condition_text, b.degree
FROM {{ ref("nodes") }} AS n
JOIN {{ ref("row_codes") }} AS r ON r.attribute_id = n.attribute_id
JOIN {{ ref("branches") }} AS b ON b.node_id = n.node_id AND r.code BETWEEN b.first_code AND b.last_code
JOIN {{ ref("nodes") }} AS child ON child.node_id = b.child_id
