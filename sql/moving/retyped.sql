-- A copied table -> retyped: its rows, with the types back that Arrow could not carry.
SELECT
{% for column in columns %}
{% set x = name(column.name) %}
    {% if column.name in types %}CAST({{ x }} AS {{ types[column.name] }}) AS {% endif %}{{ x }}{% if not loop.last %},{% endif %}

{% endfor %}
FROM {{ table }}
