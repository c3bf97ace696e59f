-- P(t), how certainly term t implies one class: the mean over λ of a vote. Strictly, a level votes
-- 1 if nothing dissents and otherwise 0; softened, it votes (1 − dissent / term's mass) ^ exponent.
-- A level that no row reaches is not listed and votes 1, so the shortfalls are what is added up.
-- In:  dissent, term_totals, open_nodes (node_id, exponent)
-- Out: node_id, attribute, candidate, term, certainty
SELECT
    d.node_id, d.attribute, d.candidate, d.term,
{% if strict %}
    1 - sum(CASE WHEN d.dissent > 0 THEN d.repeats ELSE 0 END) / {{ 10.0 }} AS certainty
FROM {{ ref("dissent") }} AS d
{% else %}
    1 - sum(d.repeats * (1 - power(greatest(0, 1 - d.dissent / t.mass), o.exponent))) / 10 AS certainty
FROM {{ ref("dissent") }} AS d
JOIN {{ ref("term_totals") }} AS t
    ON t.node_id = d.node_id AND t.attribute = d.attribute AND t.candidate = d.candidate AND t.term = d.term
JOIN {{ ref("open_nodes") }} AS o ON o.node_id = d.node_id
{% endif %}
GROUP BY d.node_id, d.attribute, d.candidate, d.term
