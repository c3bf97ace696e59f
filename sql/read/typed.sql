{% from "read/_spellings.sql" import trimmed, without_unit, is_missing_word, number, clock, formatted, moment %}
-- A table of text -> typed: its columns, converted and under the user's names.
SELECT
{% for field, to in columns %}
    {% set text = without_unit(field.cell) if to.has_unit else trimmed(field.cell) %}
    {% if to.type == "TEXT" %}{{ field.cell }}
    {%- elif to.bare %}TRY_CAST({{ field.cell }} AS {{ to.type }})
    {%- elif to.plain or to.type == "BOOLEAN" %}CASE WHEN NOT {{ is_missing_word(text) }} THEN TRY_CAST(replace({{ text }}, {{ "\u2212" }}, '-') AS {{ to.type }}) END
    {%- elif to.type in ("BIGINT", "DOUBLE") %}CASE WHEN NOT {{ is_missing_word(text) }} THEN {{ number(text, to.convention, to.type) }} END
    {%- elif to.type == "TIME" %}{{ clock(text) }}
    {%- elif to.type == "INTERVAL" %}coalesce(TRY_CAST(CAST({{ clock(text) }} AS TEXT) AS INTERVAL), TRY_CAST(translate({{ text }}, ',+', '') AS INTERVAL))
    {%- else %}CAST(coalesce({% if "date_format" in options %}{{ formatted(text, options.date_format) }}, {% endif %}{{ moment(text, to.convention) }}) AS {{ to.type }})
    {%- endif %} AS {{ name(field.name) }},
{% endfor %}
FROM {{ table }}
