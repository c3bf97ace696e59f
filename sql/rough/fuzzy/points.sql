{% from "rough/_keys.sql" import packed %}
-- nearest_terms -> points: each row as the key of its home terms, the key of its neighbouring terms,
-- its membership `away` in each neighbour, and a mask of the attributes on which that is above 0.
SELECT row_number, class_id
{%- for word in keys.words %},
    {% set fuzzy = keys.fields_in(word, centres) %}
    {%+ call(field) packed(keys.fields_in(word)) %}c{{ field.attribute.id }}{% endcall %} AS key{{ word }},
    {%+ call(field) packed(fuzzy) %}(c{{ field.attribute.id }} + CAST(sign(lean{{ field.attribute.id }}) AS BIGINT)){% endcall %} AS neighbour{{ word }},
    {%+ call(field) sum_over(fuzzy) %}CASE WHEN lean{{ field.attribute.id }} <> 0 THEN CAST({{ field.mask }} AS BIGINT) ELSE 0 END{% endcall %} AS reach{{ word }}
{%- endfor %}
{%- for id in centres %},
    abs(lean{{ id }}) AS away{{ id }}
{%- endfor %}

FROM {{ ref("nearest_terms") }}
