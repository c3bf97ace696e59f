{% from "read/_spellings.sql" import trimmed %}
-- A table of text -> filled_cells: a row for each cell that is not blank, without its outer spaces.
SELECT *, {{ trimmed(name("untrimmed")) }} AS cell
FROM (
    SELECT sqlfce_row, unnest(range({{ cells | length }})) AS position, unnest([{{ cells }}]) AS untrimmed
    FROM (SELECT {{ ROW_NUMBER if numbered else none }} AS sqlfce_row, {{ cells }} FROM {{ grid.table }}{% if limit %} LIMIT {{ limit }}{% endif %})
)
WHERE cell <> ''
