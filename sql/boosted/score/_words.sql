{# A granulation's number for a row, from the word that holds it. #}
{% macro granule(field) %}
({% if field.shift %}(w{{ field.word }} >> {{ field.shift }}){% else %}w{{ field.word }}{% endif %} & {{ field.mask }})
{%- endmacro %}
