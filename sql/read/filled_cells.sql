{% from "read/_spellings.sql" import trimmed %}
-- In: a table of text. Out: a row for each cell that is not blank, without its outer spaces.
SELECT * FROM (
    SELECT *, {{ trimmed(name("untrimmed")) }} AS cell
    FROM (
        SELECT
{% if numbered %}
            sqlfce_row,
{% endif %}
            unnest([{{ cells.keys() | list }}]) AS position,
            unnest([{{ cells.values() | list }}]) AS untrimmed
        FROM (
            SELECT {% if numbered %}{{ ROW_NUMBER }} AS sqlfce_row, {% endif %}{{ cells.values() | list }}
            FROM {{ table }}{% if limit %} LIMIT {{ limit }}{% endif %}

        )
    )
)
WHERE cell <> ''
