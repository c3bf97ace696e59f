-- training -> class_rows: how many rows each class has.
SELECT class_id, count(*) AS row_count FROM {{ ref("training") }} GROUP BY class_id
