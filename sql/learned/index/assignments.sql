{% from "learned/_formulas.sql" import nearest_pivot %}
-- point_sketches, pivots -> assignments: for each point, the pivot whose sketch is nearest its own.
SELECT q.point_id, {{ nearest_pivot(pivot_sketch) }} AS pivot_id
FROM {{ ref("point_sketches") }} AS q
CROSS JOIN {{ ref("pivots") }} AS p
GROUP BY q.point_id
