{# The bucket of a row in a block: a hash of its codes on the block's attributes, made of integer
   arithmetic that every engine does alike. A collision only adds candidates. #}
{% macro bucket(layout, row) %}
blocks.key_base + {% call(word) sum_over(layout.words) %}
{% call(plane) sum_over(word.planes) %}
({{ row | safe }}.{{ plane.name }} & blocks.{{ word.mask }}){% if word.attributes | length > 31 %} % 2147483647{% endif %} * {{ multipliers[plane.name] }}
{% endcall %}
{% endcall %}
{%- endmacro %}
