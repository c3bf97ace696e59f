-- result -> excel_safe: an apostrophe goes before any text that a spreadsheet would take for a formula.
SELECT
{% for column in columns %}
{% set x %}result.{{ name(column.name) }}{% endset %}
{% set text %}CAST({{ x }} AS {{ TEXT }}){% endset %}
    {% if column.family == "text" %}CASE WHEN substr({{ text }}, 1, 1) IN ({{ triggers }}) THEN {{ "'" }} || {{ text }} ELSE {{ text }} END
    {%- else %}{{ x }}{% endif %} AS {{ name("'" + column.name if column.name.startswith(triggers) else column.name) }}{% if not loop.last %},{% endif %}

{% endfor %}
FROM {{ ref("result") }}
