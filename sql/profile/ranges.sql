{% from "profile/_values.sql" import column, value %}
-- training -> ranges: one row, with each number's filled cells, finite range, and whether any is not whole.
-- Integers get bare aggregates, which an engine can answer from a file's or table's statistics.
SELECT count(*)
{%- for a in attributes %},
{% if stored and stored[a.id].is_integer %}
    count({{ column(stored, a) }}), min({{ column(stored, a) }}), max({{ column(stored, a) }}), 0
{%- else %}
    {% set x = value(stored, a) %}
    count({{ x }}),
    min(CASE WHEN abs({{ x }}) < {{ INFINITY }} THEN {{ x }} END),
    max(CASE WHEN abs({{ x }}) < {{ INFINITY }} THEN {{ x }} END),
    max(CASE WHEN {{ has_fraction(x) }} OR abs({{ x }}) = {{ INFINITY }} THEN 1 ELSE 0 END)
{%- endif %}
{%- endfor %}

FROM {{ ref("training") }} AS source
