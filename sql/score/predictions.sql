-- source, scored, classes -> predictions: the user's rows in their order, with the answers beside them.
SELECT
{% if kept is none %}
    source.* {{ EXCLUDE }} (sqlfce_row),
{% endif %}
{% for column in kept or () %}
    source.{{ name(column.name) }},
{% endfor %}
    classes.label AS {{ name(prefix + "prediction") }}
{%- for inner, outer in added.items() %},
    scored.{{ inner | safe }} AS {{ name(prefix + outer) }}
{%- endfor %}

FROM {{ ref("source") }}
JOIN {{ ref("scored") }} ON scored.row_number = source.sqlfce_row
JOIN {{ ref("classes") }} ON {{ joined_on("classes.class_id", "scored.winner") }}
ORDER BY source.sqlfce_row
