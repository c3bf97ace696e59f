{# Tables with the same columns, one after the other. #}
{% for table in tables %}
SELECT * FROM {{ table }}{% if not loop.last %} UNION ALL{% endif %}

{% endfor %}
