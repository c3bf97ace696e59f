-- N_c(t, λ): the mass of class c whose membership in term t exceeds λ, for λ = 0.05, 0.15, …, 0.95.
-- A crisp term is the same at every λ, so it has one level that counts ten times.
-- In:  positions, levels (position, term, level, repeats)
-- Out: node_id, attribute, candidate, term, level, repeats, class_id, mass
SELECT p.node_id, p.attribute, p.candidate, l.term, l.level, l.repeats, p.class_id, sum(p.mass) AS mass
FROM {{ ref("positions") }} AS p
JOIN {{ ref("levels") }} AS l ON l.position = p.position
GROUP BY p.node_id, p.attribute, p.candidate, l.term, l.level, l.repeats, p.class_id
