{% from "boosted/score/_words.sql" import granule %}
-- row_words -> totals: the sum of the values of the row's granules, with several classes side by side in each integer.
SELECT *
{%- for total in totals %},
    {% call(values) sum_over(total) %}{{ number_at(values.numbers, granule(values.field) ~ " + 1") }}{% endcall %} AS t{{ loop.index }}
{%- endfor %}

FROM {{ ref("row_words") }}
{{ COMPUTED_ONCE }}
