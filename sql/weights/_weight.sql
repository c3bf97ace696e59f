{# A row's weight, for a step that takes rows with and without one. #}
{% macro weight(weighted) %}{% if weighted %}row_weight{% else %}{{ 1.0 }}{% endif %}{% endmacro %}
