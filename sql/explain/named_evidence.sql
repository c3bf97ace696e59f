-- row_evidence, classes -> named_evidence: the same under the user's names.
SELECT
{% for column in kept %}
    kept.{{ name(column.name) }},
{% endfor %}
    e.row_number, e.training_row, classes.label AS class, CAST(e.jdcn AS INTEGER) AS jdcn,
    {% for column in own %}e.{{ name(column) }}, {% endfor %}e.differs_on,
    CAST(e.support AS BIGINT) AS support, e.support > {{ most }} AS capped
FROM {{ ref("row_evidence") }} AS e
JOIN {{ ref("classes") }} ON classes.class_id = e.class_id
{% if kept %}
JOIN {{ ref("source") }} AS kept ON kept.sqlfce_row = e.row_number
{% endif %}
ORDER BY e.row_number, e.place
