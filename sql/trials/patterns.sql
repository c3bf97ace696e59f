{% from "encode/_planes.sql" import planes %}
-- trial_rows -> patterns: each trial's distinct training rows.
SELECT trial, min(row_number) AS pattern_id, class_id, count(*) AS row_count, {{ planes(layout) }}
FROM {{ ref("trial_rows") }}
WHERE NOT is_held_out
GROUP BY trial, class_id, {{ planes(layout) }}
