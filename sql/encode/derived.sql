{% from "encode/_bin.sql" import bin %}
-- column_codes -> derived: the same, with the codes of the attributes that a column yields, and the part of each text that is read.
-- The calendar is plain arithmetic on the seconds since 1970 in UTC, so no time zone or setting bears on it.
-- Years are counted from March, which puts a leap day last, and repeat after 400 years, or 146097 days.
{% macro quotient(x, divisor) %}CAST(floor(({{ x | safe }}) / {{ divisor | float }}) AS BIGINT){% endmacro %}
{% macro calendar(part, id) %}
{% set month = quotient("5 * day_of_year" ~ id ~ " + 2", 153) %}
{% if part == "hour" %}hours{{ id }} % 24 + 1
{%- elif part == "weekday" %}(day_of_era{{ id }} + 2) % 7 + 1
{%- elif part == "day" %}day_of_year{{ id }} - {{ quotient("153 * " ~ month ~ " + 2", 5) }} + 1
{%- else %}({{ month }} + 2) % 12 + 1
{%- endif %}
{% endmacro %}
{% set times = parts | selectattr("0.is_numeric") | map(attribute="0.id") | list %}
SELECT
    {% for column in carried %}{{ name(column) }}, {% endfor %}{% for a in attributes %}c{{ a.id }}, {% endfor %}

{% for column, own in parts %}
{% for part, a in own.items() %}
{% if part == "length" %}
    {% set length %}length{{ column.id }}{% endset %}
    CAST(CASE WHEN {{ length }} IS NULL THEN 0 ELSE {{ bin(length, a.edges | map("int") | list, 1) }} END AS BIGINT) AS c{{ a.id }},
{% else %}
    coalesce({{ calendar(part, column.id) }}, 0) AS c{{ a.id }},
{% endif %}
{% endfor %}
{% if column.is_free_text %}
    coalesce(substr(v{{ column.id }}, 1, {{ longest_text }}), '') AS text{{ column.id }},
{% endif %}
{% endfor %}
    n_missing, n_unseen, n_out_of_range
FROM (
    {# Less the whole centuries, then less the whole years. #}
    SELECT *{% for id in times %},
        {{ quotient("(((4 * day_of_era" ~ id ~ " + 3) % 146097) | 3) % 1461", 4) }} AS day_of_year{{ id }}{% endfor %}

    FROM (
        SELECT *{% for id in times %}, {{ quotient("hours" ~ id, 24) }} % 146097 AS day_of_era{{ id }}{% endfor %}

        FROM (
            SELECT *
{%- for column, _ in parts %},
{% if column.is_free_text %}
                length(v{{ column.id }}) AS length{{ column.id }}
{%- else %}
                {# From a 1 March so early that no count is negative. An infinite time has no parts. #}
                CASE WHEN abs(v{{ column.id }}) < {{ 1e13 }} THEN {{ quotient("v" ~ column.id, 3600) }} + {{ (719468 + 1000 * 146097) * 24 }} END AS hours{{ column.id }}
{%- endif %}
{%- endfor %}

            FROM {{ ref("column_codes") }}
            {{ COMPUTED_ONCE }}
        ) AS measured
        {{ COMPUTED_ONCE }}
    ) AS in_eras
    {{ COMPUTED_ONCE }}
) AS in_years
{{ COMPUTED_ONCE }}
