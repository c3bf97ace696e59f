{# Joins a pipeline's input tables and steps into one statement. #}
{% set comma = joiner(",\n") %}
{% if tables or parts %}
WITH
{% endif %}
{% for alias, table in tables.items() %}
{{ comma() | safe }}{{ alias }} AS {{ NOT_MATERIALIZED }}(SELECT * FROM {{ table }})
{%- endfor %}
{% for alias, part in parts %}
{{ comma() | safe }}
{{ alias }} AS {% if part.keep %}{{ MATERIALIZED }}{% endif %}(
{{ part.text }}
)
{%- endfor %}


{{ last.text }}
