-- scored, classes -> streamed_predictions: the user's columns, which every step has carried, and the answers.
-- The labels come from subqueries, since a join could change the order of the rows.
SELECT
{% if kept is none %}
    k1.*,
{% endif %}
{% for alias, column in (kept or {}).items() %}
    scored.{{ name(alias) }} AS {{ name(column.name) }},
{% endfor %}
    CASE scored.winner
{% for c in classes %}
        WHEN {{ c.id }} THEN (SELECT label FROM {{ ref("classes") }} WHERE class_id = {{ c.id }})
{% endfor %}
    END AS {{ name(prefix + "prediction") }}
{%- for inner, outer in added.items() %},
    scored.{{ inner | safe }} AS {{ name(prefix + outer) }}
{%- endfor %}

FROM {{ ref("scored") }}
{% if sort %}
ORDER BY scored.row_number
{% endif %}
