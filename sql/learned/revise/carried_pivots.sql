-- old_pivots, old_points, points -> carried_pivots: the same points as pivots. Their sketches are taken
-- afresh, since a new category moves bits.
SELECT chosen.pivot_id, {{ pivot_sketch }}
FROM (
    SELECT v.pivot_id, min(p.point_id) AS point_id
    FROM {{ ref("old_pivots") }} AS v
    JOIN {{ ref("old_points") }} AS p USING ({{ pivot_sketch }})
    GROUP BY v.pivot_id
) AS chosen
JOIN {{ ref("points") }} ON points.point_id = chosen.point_id
