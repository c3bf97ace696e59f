-- In: points. Out: their sketches. DuckDB scans a small table on one thread, but a kept step on all.
SELECT point_id, {{ sketches }}
FROM {{ ref("points") }}
