CACHE TABLE {{ table }}{% if select is defined %} AS
{{ select }}{% endif %}
