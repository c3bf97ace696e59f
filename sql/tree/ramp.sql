{# Where a cell lies between "below the cut" (0) and "above the cut" (10), rounded half up. #}
{% macro ramp_position() -%}
CAST(CASE
            WHEN code >= cut + reach THEN 10
            WHEN code <= cut - reach THEN 0
            ELSE floor(5 * (code - cut) / reach + {{ 5.500000001 }})
        END AS INTEGER)
{%- endmacro %}
