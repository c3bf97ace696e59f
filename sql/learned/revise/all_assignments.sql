-- old_points, assignments -> all_assignments: the pivot of each old point and of each new one.
SELECT point_id, pivot_id FROM {{ ref("old_points") }}
UNION ALL
SELECT point_id, pivot_id FROM {{ ref("assignments") }}
