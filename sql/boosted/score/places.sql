-- codes -> places: where a row's answers stand in the lists. Codes that answer alike may share a place,
-- and attributes with few codes share a list, as the digits of one number.
SELECT *
{%- for part in parts %},
    {% for digit in part.digits %}
{% set code %}c{{ digit.attribute_id }}{% endset %}
{{ number_at(digit.by_code, code ~ " + 1") if digit.by_code else code }}{% if digit.stride > 1 %} * {{ digit.stride }}{% endif %} + {% endfor %}1 AS i{{ part.id }}
{%- endfor %}

FROM {{ table }}
{{ COMPUTED_ONCE }}
