-- In: points. Out: evenly spaced points, which serve as signposts. Which ones affects speed alone.
SELECT CAST(row_number() OVER (ORDER BY turn) AS INTEGER) AS pivot_id, {{ pivot_sketch }}
FROM (SELECT row_number() OVER (ORDER BY point_id) AS turn, {{ pivot_sketch }} FROM {{ ref("points") }}) AS numbered
WHERE (turn - 1) % {{ spacing }} = 0
