{# The expressions that several steps share. #}

{% set PIVOT_ID_BASE = 8192 %}
{% set STRONGEST_VOTE, STRENGTH_A_NAT, WEAKEST_STRENGTH = 1000000, 1000, 20000 %}

{# The bits in which the words of q and p differ. The counts add up faster as REAL, and exactly. #}
{% macro differing_bits(words) -%}
{% call(word) sum_over(words) %}CAST({{ bit_count(xor("q." ~ word, "p." ~ word)) }} AS REAL){% endcall %}
{%- endmacro %}

{# The distance between q and p, from their signatures and the codes that are compared as they are. #}
{% macro distance(signature, compared) -%}
CAST({{ differing_bits(signature) }}{% for column, points in compared.items() %}

        + CASE WHEN q.{{ column }} = p.{{ column }} THEN 0 ELSE {{ points }} END{% endfor %} AS INTEGER)
{%- endmacro %}

{# An aggregate: the pivot p whose sketch is nearest q's. Its number rides in the low bits. #}
{% macro nearest_pivot(sketch) -%}
CAST(min({{ differing_bits(sketch) }} * {{ PIVOT_ID_BASE }} + p.pivot_id) AS INTEGER) % {{ PIVOT_ID_BASE }}
{%- endmacro %}

{# The distance between two values of one attribute, q and p, from their rows of `positions`. #}
{% macro value_distance() -%}
(abs(q.x - p.x) + abs(q.y - p.y) + CASE WHEN q.code = p.code THEN 0 ELSE q.mismatch END)
{%- endmacro %}

{# The strongest neighbour casts a million votes; each thousand of strength below it divides by e. #}
{% macro vote(below_best) -%}
CAST(floor({{ STRONGEST_VOTE }} * exp(
        -CAST(least({{ below_best | safe }}, {{ WEAKEST_STRENGTH }}) AS {{ DOUBLE }}) / {{ STRENGTH_A_NAT }}
    ) + 0.5) AS BIGINT)
{%- endmacro %}
