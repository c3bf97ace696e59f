{% from "encode/_cell.sql" import cell %}
-- source -> cells, with the codes that need no conversion beside them: of a whole number in a narrow
-- range, and of text with few categories.
SELECT
    {{ cell(class_cell.column, class_cell.value_type) }} AS class_value
{%- for a in attributes %},
    {% set wanted = cells[a.id] %}
    {% set column %}source.{{ name(wanted.column.name) }}{% endset %}
    {% if a.id not in ready %}
    {{ cell(wanted.column, wanted.value_type) }} AS v{{ a.id }}
    {%- elif a.is_text %}
    {% set text %}{% if a.id in padded %}trim({{ column }}){% else %}{{ column }}{% endif %}{% endset %}
    {% set place = position_in(a.categories, by_code_point(text)) %}
    CAST({% if a.missing_rows %}coalesce({{ place }}, 0){% else %}{{ place }}{% endif %} AS BIGINT) AS c{{ a.id }}
    {%- else %}
    {% set before = a.minimum | int - 1 %}
    {% if a.missing_rows %}coalesce(CAST({{ column }} AS BIGINT) - {{ before }}, 0){% else %}CAST({{ column }} AS BIGINT) - {{ before }}{% endif %} AS c{{ a.id }}
    {%- endif %}
{%- endfor %}

FROM {{ ref("source") }}
