-- scored, classes -> streamed_predictions: the user's columns, which every step has carried, and the answers.
-- Unless the rows are sorted, the labels come from subqueries, since a join could change their order.
SELECT
{% if kept is none %}
    k1.*,
{% endif %}
{% for alias, column in (kept or {}).items() %}
    scored.{{ name(alias) }} AS {{ name(column.name) }},
{% endfor %}
{% if sort %}
    classes.label
{%- else %}
    CASE scored.winner
{% for c in classes %}
        WHEN {{ c.id }} THEN (SELECT label FROM {{ ref("classes") }} WHERE class_id = {{ c.id }})
{% endfor %}
    END
{%- endif %} AS {{ name(prefix + "prediction") }}
{%- for inner, outer in added.items() %},
    scored.{{ inner | safe }} AS {{ name(prefix + outer) }}
{%- endfor %}

FROM {{ ref("scored") }}
{% if sort %}
JOIN {{ ref("classes") }} ON {{ joined_on("classes.class_id", "scored.winner") }}
ORDER BY scored.row_number
{% endif %}
