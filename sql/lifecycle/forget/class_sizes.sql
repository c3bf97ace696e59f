-- left_patterns -> class_sizes: the patterns and rows that each class has left.
SELECT class_id, count(*), CAST(sum(row_count) AS BIGINT) FROM {{ ref("left_patterns") }} GROUP BY class_id
