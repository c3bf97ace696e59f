-- patterns -> codes: the patterns, with some attributes' bins merged into groups. Missing stays 0.
SELECT class_id, row_count
{%- for a in attributes %},
    CAST({% if a.id in starts %}{% call(start) sum_over(starts[a.id]) %}CAST(c{{ a.id }} >= {{ start }} AS INTEGER){% endcall %}{% else %}c{{ a.id }}{% endif %} AS BIGINT) AS c{{ a.id }}
{%- endfor %}

FROM {{ ref("patterns") }}
