{% from "encode/_planes.sql" import planes %}
-- batch -> queries: rows that encode alike get the same answer, so each is worked out once.
SELECT min(row_number) AS query_id, {{ planes(layout) }}{% for text in layout.text_columns %}, {{ text }}{% endfor %}

FROM {{ ref("batch") }}
GROUP BY {{ planes(layout) }}{% for text in layout.text_columns %}, {{ text }}{% endfor %}
