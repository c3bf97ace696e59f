-- row_contributions, rivals -> two_classes: what each attribute or rule gave a row's winner, and its
-- runner-up.
{% set part %}{% if by_attribute %}c.attribute_id{% else %}c.rule{% endif %}{% endset %}
SELECT
    c.row_number, {{ part }} AS part,
    {{ stable_sum("CASE WHEN c.class_id = rivals.winner THEN c.contribution ELSE 0 END") }} AS for_winner,
    {{ stable_sum("CASE WHEN c.class_id = rivals.runner_up THEN c.contribution ELSE 0 END") }} AS for_runner_up
FROM {{ ref("row_contributions") }} AS c
JOIN {{ ref("rivals") }} ON rivals.row_number = c.row_number
GROUP BY c.row_number, {{ part }}
