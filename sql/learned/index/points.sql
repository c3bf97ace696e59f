-- pattern_signatures -> points: a row a point: its class, its training rows and its words.
SELECT point_id, class_id, CAST(sum(row_count) AS BIGINT) AS row_count, {{ carried + sketches }}
FROM {{ ref("pattern_signatures") }}
GROUP BY point_id, class_id, {{ carried + sketches }}
