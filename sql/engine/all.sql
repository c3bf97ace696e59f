{# A table or step as it is, or some of its columns and rows. #}
SELECT {% if columns is defined %}{{ columns }}{% else %}*{% endif %} FROM {{ table }}
{%- if order is defined %} ORDER BY {{ order }}{% endif %}
{%- if limit is defined %} LIMIT {{ limit }}{% endif %}
