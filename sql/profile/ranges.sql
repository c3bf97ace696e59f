-- training -> one row: for each attribute the filled cells, and for numbers the finite range and
-- whether any is not whole.
SELECT count(*)
{%- for a in attributes %},
    count(v{{ a.id }}),
{%- if a.is_text %} NULL, NULL, NULL
{%- else %}

    min(CASE WHEN abs(v{{ a.id }}) < {{ INFINITY }} THEN v{{ a.id }} END),
    max(CASE WHEN abs(v{{ a.id }}) < {{ INFINITY }} THEN v{{ a.id }} END),
    max(CASE WHEN {{ has_fraction("v" ~ a.id) }} OR abs(v{{ a.id }}) = {{ INFINITY }} THEN 1 ELSE 0 END)
{%- endif %}
{%- endfor %}

FROM {{ ref("training") }}
