{% from "encode/_planes.sql" import planes %}
-- encoded -> distinct_rows: the distinct training rows of each class, and how often each occurs.
SELECT min(row_number) AS pattern_id, class_id, count(*) AS row_count, {% if weighted %}sum(row_weight) AS row_weight, {% endif %}{{ planes(layout) }}
FROM {{ ref("encoded") }}
GROUP BY class_id, {{ planes(layout) }}
