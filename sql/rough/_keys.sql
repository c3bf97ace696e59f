{# A key holds a row's codes side by side, in as many integers (words) as they need. #}

{% macro words(keys, prefix="key") %}
{% for word in keys.words %}{{ prefix | safe }}{{ word }}{% if not loop.last %}, {% endif %}{% endfor %}
{% endmacro %}

{# One word, from an expression for each of its fields. #}
{% macro packed(fields) %}
{% set value_of = caller %}
{% call(field) sum_over(fields) %}{{ value_of(field) }} * {{ field.unit }}{% endcall %}
{% endmacro %}

{% macro same_key(keys, left, right) %}
{% for word in keys.words %}{{ left | safe }}.key{{ word }} = {{ right | safe }}.key{{ word }}{% if not loop.last %} AND {% endif %}{% endfor %}
{% endmacro %}

{# Whether `part` is at least the share beta of `whole`, in whole numbers and so without rounding. #}
{% macro reaches(beta, part, whole) %}
{{ part | safe }} * {{ beta.denominator }} >= {{ whole | safe }} * {{ beta.numerator }}
{%- endmacro %}
