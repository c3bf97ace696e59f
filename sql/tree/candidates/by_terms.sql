-- histogram, cells, barred_terms -> by_terms: each numeric attribute's own terms (low, medium, high), unless
-- they are barred in the node, as they are once an ancestor has split on them.
SELECT h.node_id, h.attribute, {{ TERMS }} AS candidate, c.position, h.class_id, sum(h.mass) AS mass
FROM {{ ref("histogram") }} AS h
JOIN {{ ref("cells") }} AS c ON c.attribute = h.attribute AND c.code = h.code
WHERE NOT EXISTS (SELECT 1 FROM {{ ref("barred_terms") }} AS b WHERE b.node_id = h.node_id AND b.attribute = h.attribute)
GROUP BY h.node_id, h.attribute, c.position, h.class_id
