{# What a cell's word values are multiplied by: a whole number that falls with the root of their total mass,
   so that a long text counts no more than a short one. Every engine rounds a root alike. #}
{% macro factor(mass, scale) %}
CAST(floor({{ scale | float }} / sqrt(CAST({{ mass | safe }} AS {{ DOUBLE }})) + {{ 0.5 }}) AS BIGINT)
{%- endmacro %}
