-- source, answers, classes -> out_of_fold: the user's rows in their order, with the answers as predict gives them.
-- A row that no fold tested keeps its place, with NULL for an answer.
SELECT
{% for column in kept %}
    source.{{ name(column.name) }},
{% endfor %}
    classes.label AS {{ name(prefix + "prediction") }}
{%- for inner, outer in added.items() %},
    answers.{{ name(inner) }} AS {{ name(prefix + outer) }}
{%- endfor %}

FROM {{ ref("source") }}
LEFT JOIN {{ ref("answers") }} ON answers.row_number = source.sqlfce_row
LEFT JOIN {{ ref("classes") }} ON classes.class_id = answers.winner
ORDER BY source.sqlfce_row
