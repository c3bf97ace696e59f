-- points -> point_sketches: their sketches alone. DuckDB scans a small table on one thread, but a kept step
-- on all.
SELECT point_id, {{ sketches }}
FROM {{ ref("points") }}
