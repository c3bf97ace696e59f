{% from "encode/_cell.sql" import cell %}
-- The user's rows that have a class. Numbering them would keep the reading to one thread.
SELECT 0 AS sqlfce_row, * FROM {{ table }} AS source
{% if has_gaps %}
WHERE {{ cell(wanted.column, wanted.value_type) }} IS NOT NULL
{% endif %}
