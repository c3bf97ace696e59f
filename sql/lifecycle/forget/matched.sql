{% from "encode/_cell.sql" import cell %}
-- members, ids -> matched: the training rows that have one of the ids. Both are read as a cell is, so that 7 is 7.0.
SELECT known.row_number, asked.place
FROM (SELECT source.row_number, {{ cell(column, value_type) }} AS id FROM {{ ref("members") }} AS source) AS known
JOIN (SELECT source.place, {{ cell(given, value_type) }} AS id FROM {{ ref("ids") }} AS source) AS asked ON asked.id = known.id
