{% from "encode/_planes.sql" import planes %}
-- trial_rows -> queries: each trial's distinct held-out rows.
SELECT trial, min(row_number) * {{ trial_count }} + trial AS query_id, {{ planes(layout) }}
FROM {{ ref("trial_rows") }}
WHERE is_held_out
GROUP BY trial, {{ planes(layout) }}
