{% from "read/_spellings.sql" import trimmed, is_missing_word, number, clock, formatted, moment %}
{% macro value(cell, reading) %}
{% set text = trimmed(cell) %}
{% if guessed or reading.bare %}
TRY_CAST({{ cell }} AS {{ reading.type }})
{%- elif reading.kind == "number" and reading.plain %}
CASE WHEN NOT {{ is_missing_word(text) }} THEN TRY_CAST(replace({{ text }}, {{ "\u2212" }}, '-') AS {{ reading.type }}) END
{%- elif reading.kind == "number" %}
CASE WHEN NOT {{ is_missing_word(text) }} THEN {{ number(text, reading.convention, reading.type) }} END
{%- elif reading.kind == "boolean" %}
TRY_CAST({{ text }} AS BOOLEAN)
{%- elif reading.type == "TIME" %}
{{ clock(text) }}
{%- elif reading.type == "INTERVAL" %}
coalesce(TRY_CAST(CAST({{ clock(text) }} AS TEXT) AS INTERVAL), TRY_CAST({{ text }} AS INTERVAL))
{%- else %}
CAST(coalesce({% if date_format %}{{ formatted(text, date_format) }}, {% endif %}{{ moment(text, reading.convention) }}) AS {{ reading.type }})
{%- endif %}
{% endmacro %}
{# DuckDB's casts are lenient (2.7 becomes the integer 3), so a guessed type is checked on each cell. #}
{% macro fits(cell, value, reading) %}
{% if reading.type == "DOUBLE" and not reading.verbatim %}
isfinite({{ value }}) AND {{ cell }} > ',' AND {{ cell }} NOT BETWEEN '00' AND '0:' AND NOT contains({{ cell }}, '_')
{%- elif reading.type == "DOUBLE" %}
CAST({{ value }} AS TEXT) IN ({{ cell }}, {{ cell }} || '.0') AND abs({{ value }}) < 1e15
{%- elif reading.kind == "timestamp" %}
CAST({{ value }} AS TEXT) = {{ cell }} AND {{ cell }} BETWEEN '1' AND ':' AND year({{ value }}) < 10000
{%- elif reading.kind == "time" %}
CAST({{ value }} AS TEXT) = {{ cell }} AND {{ cell }} < '24'
{%- elif reading.kind == "number" %}
{{ value }} IS NOT NULL AND (strlen({{ cell }}) = 1 OR CAST({{ value }} AS TEXT) = {{ cell }})
{%- else %}
CAST({{ value }} AS TEXT) = {{ cell }}
{%- endif %}
{% endmacro %}
-- In: a table of text. Out: its columns, typed and under the user's names.
{% if guessed %}
-- The types were guessed from the first rows; a cell that disagrees stops the statement.
{% endif %}
SELECT
{% for field, reading in columns %}
    {% set cell, typed = field.cell, name("value" ~ loop.index) %}
    {% if guessed and reading.kind == "empty" %}
    CASE WHEN {{ cell }} IS NULL THEN {{ cell }} ELSE error({{ misfit }}) END
    {%- elif reading.kind in ("text", "empty") %}
    {{ cell }}
    {%- elif guessed %}
    CASE WHEN {{ fits(cell, typed, reading) }} THEN {{ typed }}
        WHEN {{ cell }} IS NULL{% if not reading.verbatim %} OR {{ is_missing_word(cell) }}{% endif %} THEN NULL
        ELSE error({{ misfit }}) END
    {%- else %}
    {{ typed }}
    {%- endif %} AS {{ name(field.name) }}{% if not loop.last %},{% endif %}

{% endfor %}
FROM (
    SELECT *
{% for field, reading in columns %}
    {% if reading.kind not in ("text", "empty") %}
        , {{ value(field.cell, reading) }} AS {{ name("value" ~ loop.index) }}
    {% endif %}
{% endfor %}
    FROM {{ table }}
)
