{% from "rough/_keys.sql" import words %}
-- projected -> class_counts: the rows of each class in each granule.
SELECT subset_id, {{ words(keys) }}, CAST(sum(row_count) AS BIGINT) AS row_count
FROM {{ ref("projected") }}
GROUP BY subset_id, {{ words(keys) }}, class_id
