-- points, assignments -> assigned_points: each point with its pivot.
SELECT a.pivot_id, p.*
FROM {{ ref("points") }} AS p
JOIN {{ ref("assignments") }} AS a ON a.point_id = p.point_id
