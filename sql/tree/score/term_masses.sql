-- The mass of each class in each term of each candidate: Σ w · μ.
-- In:  positions, degrees (position, term, tenths)
-- Out: node_id, attribute, candidate, term, class_id, mass, first_position, last_position
SELECT
    p.node_id, p.attribute, p.candidate, d.term, p.class_id,
    sum(p.mass * d.tenths) / 10 AS mass,
    min(p.position) AS first_position,
    max(p.position) AS last_position
FROM {{ ref("positions") }} AS p
JOIN {{ ref("degrees") }} AS d ON d.position = p.position
GROUP BY p.node_id, p.attribute, p.candidate, d.term, p.class_id
