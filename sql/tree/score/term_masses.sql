-- positions, degrees -> term_masses: the mass of each class in each term of each candidate, Σ w · μ.
-- For γ, n0 to n9 are N_c(t, λ): the mass whose membership exceeds λ = 0.05, 0.15, …, 0.95.
SELECT
    p.node_id, p.attribute, p.candidate, d.term, p.class_id,
    sum(p.mass * d.tenths) / 10 AS mass,
{% for level in levels %}
    sum(CASE WHEN d.tenths > {{ level }} THEN p.mass ELSE 0 END) AS n{{ level }},
{% endfor %}
    min(p.position) AS first_position,
    max(p.position) AS last_position
FROM {{ ref("positions") }} AS p
JOIN {{ ref("degrees") }} AS d ON d.position = p.position
GROUP BY p.node_id, p.attribute, p.candidate, d.term, p.class_id
