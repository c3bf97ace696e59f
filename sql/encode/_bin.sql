{# A number's bin, counted from `first`, by a binary search of the edges. #}
{% macro bin(value, edges, first) %}
{% if edges | length > 6 %}
{% set half = edges | length // 2 %}
CASE WHEN {{ value }} < {{ edges[half] }} THEN {{ bin(value, edges[:half], first) }}
        ELSE {{ bin(value, edges[half + 1:], first + half + 1) }} END
{%- elif edges %}
CASE{% for edge in edges %} WHEN {{ value }} < {{ edge }} THEN {{ first + loop.index0 }}{% endfor %} ELSE {{ first + edges | length }} END
{%- else %}{{ first }}
{%- endif %}
{% endmacro %}
