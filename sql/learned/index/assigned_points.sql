{% from "learned/_formulas.sql" import nearest_pivot %}
-- points, pivots -> assigned_points: each point with the pivot whose sketch is nearest its own.
SELECT n.pivot_id, p.*
FROM {{ ref("points") }} AS p
JOIN (
    SELECT q.point_id, {{ nearest_pivot(pivot_sketch) }} AS pivot_id
    FROM {{ ref("points") }} AS q
    CROSS JOIN {{ ref("pivots") }} AS p
    GROUP BY q.point_id
) AS n ON n.point_id = p.point_id
