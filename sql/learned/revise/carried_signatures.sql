-- all_patterns, old_links, old_points, pattern_signatures -> carried_signatures: as pattern_signatures, of
-- the new patterns and the old. An old pattern has the words of its point.
SELECT *, min(pattern_id) OVER (PARTITION BY class_id, {{ carried }}) AS point_id
FROM (
    SELECT p.pattern_id, p.class_id, p.row_count, {{ carried + sketches }}
    FROM (SELECT pattern_id, class_id, row_count FROM {{ ref("all_patterns") }}) AS p
    JOIN {{ ref("old_links") }} ON old_links.pattern_id = p.pattern_id
    JOIN {{ ref("old_points") }} ON old_points.point_id = old_links.point_id
    UNION ALL
    SELECT pattern_id, class_id, row_count, {{ carried + sketches }} FROM {{ ref("pattern_signatures") }}
) AS together
