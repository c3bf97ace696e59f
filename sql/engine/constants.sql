{# A few rows held in Python, as a SELECT. #}
SELECT {% for column, type in types.items() %}CAST({{ column }} AS {{ type }}) AS {{ column }}{% if not loop.last %}, {% endif %}{% endfor %}

FROM (VALUES
{% for row in rows or [[none] * types | length] %}
    ({{ row }}){% if not loop.last %},{% endif %}

{% endfor %}
) AS constants ({{ types | list }})
{% if not rows %}
WHERE FALSE
{% endif %}
