{# A class's id once classes have come or gone. `class_ids` maps the old to the new. #}
{% macro new_class_id(class_ids) %}
CAST(CASE class_id{% for old, new in class_ids.items() %} WHEN {{ old }} THEN {{ new }}{% endfor %} END AS BIGINT)
{%- endmacro %}
