{% from "encode/_cell.sql" import cell %}
-- source -> asked: the ids to forget, as text.
SELECT DISTINCT {{ cell(column, "text") }} AS id FROM {{ ref("source") }}
