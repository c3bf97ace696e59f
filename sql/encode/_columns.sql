{# One column for each attribute, such as c1, c2, c3. #}
{% macro columns(attributes, prefix) %}
{% for a in attributes %}{{ prefix | safe }}{{ a.id }}{% if not loop.last %}, {% endif %}{% endfor %}
{% endmacro %}

{# In a SELECT list: those columns as rows of (attribute_id, <value_name>). #}
{% macro each_attribute(attributes, prefix, value_name) %}
{{ unpivot(attributes | map(attribute="id") | list, columns(attributes, prefix), "attribute_id", value_name) }}
{%- endmacro %}
