-- the statement's parameter -> given_rows: its rows of texts, in their own types again.
SELECT CAST(cells[1] AS BIGINT) AS sqlfce_row
{%- for column, type in types.items() %},
    CAST(cells[{{ loop.index + 1 }}] AS {{ type }}) AS {{ column }}
{%- endfor %}

FROM (SELECT unnest(CAST($1 AS TEXT[][])) AS cells)
