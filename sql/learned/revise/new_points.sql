-- points, old_points -> new_points: those that only added rows have.
SELECT * FROM {{ ref("points") }}
WHERE NOT EXISTS (SELECT 1 FROM {{ ref("old_points") }} WHERE old_points.point_id = points.point_id)
