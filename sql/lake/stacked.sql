-- tables -> stacked: their rows, each column in a type that holds them all. A bare NULL fits any type.
{% for table, columns in tables %}
SELECT {% for column, untyped in columns %}{% if untyped %}NULL AS {% endif %}{{ column }}{% if not loop.last %}, {% endif %}{% endfor %}

FROM {{ table }}
    {% if not loop.last %}
UNION ALL BY NAME
    {% endif %}
{% endfor %}
