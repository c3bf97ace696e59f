{% from "read/_spellings.sql" import trimmed, without_unit %}
-- A table of text -> filled_cells: a row for each cell that is not blank, without its outer spaces. Those
-- of the `amounts` also lose their unit.
{% set cells = fields | map(attribute="cell") | list %}
SELECT *, {{ trimmed(name("untrimmed")) }} AS cell
FROM (
    SELECT sqlfce_row, unnest(range({{ cells | length }})) AS position,
        unnest([{% for field in fields %}{{ without_unit(field.cell) if field in of.amounts else field.cell }}, {% endfor %}]) AS untrimmed
    FROM (SELECT {{ ROW_NUMBER if numbered else none }} AS sqlfce_row, {{ cells }} FROM {{ of.grid.table }}{% if of.limit %} LIMIT {{ of.limit }}{% endif %})
)
WHERE cell <> ''
