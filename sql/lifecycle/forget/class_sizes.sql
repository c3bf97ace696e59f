-- left_patterns -> class_sizes: the patterns, rows and weight that each class has left.
SELECT class_id, count(*), CAST(sum(row_count) AS BIGINT), sum({{ copies }}) FROM {{ ref("left_patterns") }} GROUP BY class_id
