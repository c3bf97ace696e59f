{# A column of `given` in the type that the stored table has for it. #}
{% macro typed(column) %}
{% if column[2] %}CAST(given.{{ column[0] }} AS {{ column[2] }}){% else %}given.{{ column[0] }}{% endif %}
{%- endmacro %}
