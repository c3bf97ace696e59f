{% from "duckdb/_rows.sql" import listed %}
-- rows of texts -> typed_texts: those given, or those of the statement's parameter, in their own types again.
SELECT {% for column, type in types.items() %}CAST(cells[{{ loop.index }}] AS {{ type }}) AS {{ column }}{% if not loop.last %}, {% endif %}{% endfor %}

FROM (SELECT unnest({% if rows %}{{ listed(rows) }}{% else %}CAST($1 AS TEXT[][]){% endif %}) AS cells)
