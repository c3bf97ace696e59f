-- positions, degrees, certainties -> positive_region: POS, the membership in the positive region at each
-- position: max over t of min(μ_t, P(t)).
SELECT p.node_id, p.attribute, p.candidate, p.mass, max(least(d.tenths / {{ 10.0 }}, c.certainty)) AS positive
FROM (
    SELECT node_id, attribute, candidate, position, sum(mass) AS mass
    FROM {{ ref("positions") }}
    GROUP BY node_id, attribute, candidate, position
) AS p
JOIN {{ ref("degrees") }} AS d ON d.position = p.position
JOIN {{ ref("certainties") }} AS c
    ON c.node_id = p.node_id AND c.attribute = p.attribute AND c.candidate = p.candidate AND c.term = d.term
GROUP BY p.node_id, p.attribute, p.candidate, p.position, p.mass
