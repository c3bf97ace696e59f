{% from "encode/_cell.sql" import cell %}
-- source -> with_class: the user's rows that have a class, as they are stored.
SELECT * FROM {{ ref("source") }} AS source
WHERE {{ cell(wanted.column, wanted.value_type) }} IS NOT NULL
