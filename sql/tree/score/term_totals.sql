-- term_masses -> term_totals: each term's mass, and the sums over its classes that the criteria are made of.
-- The dissent at a level λ is the mass there that contradicts the term's largest class.
SELECT
    node_id, attribute, candidate, term,
    sum(mass) AS mass,
    sum(mass * mass) AS squares,
    sum(mass) * ln(sum(mass)) - sum(mass * ln(mass)) AS entropy,
{% for level in levels %}
    sum(n{{ level }}) - max(n{{ level }}) AS dissent{{ level }},
{% endfor %}
    min(first_position) AS first_position,
    max(last_position) AS last_position
FROM {{ ref("term_masses") }}
GROUP BY node_id, attribute, candidate, term
