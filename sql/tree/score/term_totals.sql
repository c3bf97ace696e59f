-- Each term's mass, and the sums over its classes that the criteria are made of.
-- In:  term_masses
-- Out: node_id, attribute, candidate, term, mass, squares, entropy, first_position, last_position
SELECT
    node_id, attribute, candidate, term,
    sum(mass) AS mass,
    sum(mass * mass) AS squares,
    sum(mass) * ln(sum(mass)) - sum(mass * ln(mass)) AS entropy,
    min(first_position) AS first_position,
    max(last_position) AS last_position
FROM {{ ref("term_masses") }}
GROUP BY node_id, attribute, candidate, term
