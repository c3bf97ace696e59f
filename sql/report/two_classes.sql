-- row_contributions, rivals -> two_classes: what each attribute or rule gave a row's winner, and its runner-up.
SELECT c.row_number, c.class_id, c.contribution,
    {% if baseline %}c.{{ name(baseline) }}{% else %}{{ 0.0 }}{% endif %} AS baseline{% for column in part %}, c.{{ name(column) }}{% endfor %}

FROM {{ ref("row_contributions") }} AS c
JOIN {{ ref("rivals") }} ON rivals.row_number = c.row_number AND rivals.class_id = c.class_id
