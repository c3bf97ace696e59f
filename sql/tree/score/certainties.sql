-- term_totals, open_nodes -> certainties: P(t), how certainly term t implies one class: the mean over λ of a
-- vote. Strictly, a level votes 1 if nothing dissents and otherwise 0; softened, it votes
-- (1 − dissent / term's mass) ^ exponent.
SELECT t.node_id, t.attribute, t.candidate, t.term,
    {% call(level) sum_over(levels) %}
        {% if strict %}CASE WHEN dissent{{ level }} > 0 THEN 0 ELSE 1 END
        {% else %}power(greatest(0, 1 - dissent{{ level }} / t.mass), o.exponent){% endif %}
    {% endcall %} / {{ levels | length | float }} AS certainty
FROM {{ ref("term_totals") }} AS t
JOIN {{ ref("open_nodes") }} AS o ON o.node_id = t.node_id
