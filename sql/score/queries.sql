{% from "encode/_planes.sql" import planes %}
-- batch -> queries: rows that encode alike get the same answer, so each is worked out once.
SELECT min(row_number) AS query_id, {{ planes(layout) }}
FROM {{ ref("batch") }}
GROUP BY {{ planes(layout) }}
