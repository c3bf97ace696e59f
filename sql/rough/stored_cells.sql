{% from "profile/_values.sql" import column, value %}
-- source -> cells: the user's rows where they lie. The `coded` attributes come as codes, straight from the stored column.
SELECT
    {{ value(rows.stored, {"id": 0}) }} AS class_value
{%- for a in attributes %},
    {% set stored, converted = column(rows.stored, a), value(rows.stored, a) %}
    {% if a.id not in coded %}
    {{ converted }} AS v{{ a.id }}
    {%- else %}
        {% set code %}
            {% if a.is_text %}CAST({{ position_in(a.categories, converted if a.id in rows.padded else by_code_point(stored)) }} AS BIGINT)
            {%- else %}CAST({{ stored }} AS BIGINT) - {{ a.minimum | int - 1 }}{% endif %}
        {% endset %}
    {%+ if a.missing_rows %}coalesce({{ code }}, 0){% else %}{{ code }}{% endif %} AS c{{ a.id }}
    {%- endif %}
{%- endfor %}

FROM {{ ref("source") }} AS source
