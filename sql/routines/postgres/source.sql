{% from "encode/_cell.sql" import as_text, missing_words, parsed %}
-- objects -> source: each attribute as text or DOUBLE. The number 7.0 is the category '7'.
-- A query cannot raise, so a cell that is no number fails in a cast of the message.
SELECT sqlfce_row, sqlfce_row AS row_number, input
{%- for a in attributes %}, shown{{ a.id }},
{% if a.is_text %}
    CASE WHEN type{{ a.id }} = 'number' THEN CAST(trim_scale(CAST(shown{{ a.id }} AS NUMERIC)) AS TEXT) ELSE shown{{ a.id }} END
{%- else %}
    CASE
{% if a.value_type in ("number", "boolean") %}
        WHEN type{{ a.id }} = 'number' THEN CAST(shown{{ a.id }} AS FLOAT8)
        WHEN type{{ a.id }} = 'boolean' THEN CAST(shown{{ a.id }} = 'true' AS INTEGER)
{% endif %}
        WHEN shown{{ a.id }} IS NOT NULL THEN (
            SELECT coalesce({{ parsed(cell, a.value_type) }}, CASE WHEN lower(source.cell) NOT IN ({{ missing_words() }})
                THEN CAST({{ "column '" + a.name + "' should hold a " + a.value_type + " but has: " }} || source.cell AS FLOAT8) END)
            FROM (SELECT {{ as_text(shown[a.id]) }} AS cell OFFSET 0) AS source)
    END
{%- endif %} AS a{{ a.id }}
{%- endfor %}

FROM {{ ref("objects") }} AS source
{{ COMPUTED_ONCE }}
