-- leaves, shares -> votes: each rule that fires divides its strength among the classes, as its leaf's
-- training mass was divided.
SELECT fired.query_id, fired.node_id, shares.class_id, fired.strength, fired.strength * shares.share AS contribution
FROM {{ leaves }} AS fired
JOIN {{ ref("shares") }} ON shares.node_id = fired.node_id
