-- text_cells -> folded: the same in small letters and without accents, by a table for each script, innermost first.
-- Only on ASCII do all engines agree on lower(). Where a script has no spaces, each character is
-- written three times, so that ABC becomes A A AB B BC C C: its characters and their pairs.
SELECT {{ key }}, attribute_id,
    CASE WHEN is_ascii THEN lower(cell) ELSE {{ triple_matches("replace(cell, 'ß', 'ss')", [paired]) }} END AS cell
FROM (
{% for folding in foldings | reverse %}
    SELECT {{ key }}, attribute_id, is_ascii, CASE WHEN is_ascii THEN cell WHEN {{ has_match("cell", [folding.pattern]) }}
        THEN translate(cell,
            {{ folding.given }},
            {{ folding.folded }}
        ) ELSE cell END AS cell
    FROM (
{% endfor %}
    SELECT {{ key }}, attribute_id, {{ is_ascii("cell") }} AS is_ascii, cell FROM {{ texts }}
{% for folding in foldings %}
    {{ COMPUTED_ONCE }}) AS script{{ loop.index }}
{% endfor %}
{{ COMPUTED_ONCE }}) AS plain
