{# The part of a level's weight that lies in a tenth of all the rows, counted from 0 at the highest scores.
   Tied rows are spread evenly over the places that they share, so no figure depends on row order. #}
{% macro in_tenth(n) %}
greatest(0, least(weight_so_far, all_weight * {{ n + 1 }} / 10) - greatest(weight_so_far - weight, all_weight * {{ n }} / 10))
{%- endmacro %}
