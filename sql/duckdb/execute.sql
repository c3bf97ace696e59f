{% from "duckdb/_rows.sql" import listed %}
EXECUTE {{ statement }}({{ listed(rows) }})
