-- codes -> nearest_terms: a value lies between two centres. The nearer is its home term, c1..cn like
-- a category; `lean` is its membership in the other, negative if that is the lower one.
SELECT row_number, class_id
{%- for a in attributes %},
{% if a.id in centres %}
    {% set home %}((position{{ a.id }} + {{ ONE // 2 }}) >> {{ BITS }}){% endset %}
    {{ home }} AS c{{ a.id }}, position{{ a.id }} - {{ home }} * {{ ONE }} AS lean{{ a.id }}
{%- else %}
    c{{ a.id }}
{%- endif %}
{%- endfor %}

FROM {{ ref("codes") }}
