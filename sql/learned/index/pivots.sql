-- points -> pivots: evenly spaced points, from which a search starts. Which ones affects speed alone.
SELECT CAST(row_number() OVER (ORDER BY sample_id) AS INTEGER) AS pivot_id, {{ pivot_sketch }}
FROM (SELECT row_number() OVER (ORDER BY point_id) AS sample_id, {{ pivot_sketch }} FROM {{ ref("points") }}) AS numbered
WHERE (sample_id - 1) % {{ spacing }} = 0
