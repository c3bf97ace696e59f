{% from "lifecycle/_classes.sql" import new_class_id %}
-- counts, new_counts -> merged_counts: their sums.
SELECT attribute_id, code, class_id, CAST(sum(row_count) AS BIGINT) AS row_count
FROM (
    SELECT attribute_id, code, {{ new_class_id(class_ids) }} AS class_id, row_count FROM {{ ref("counts") }}
    UNION ALL
    SELECT attribute_id, code, class_id, row_count FROM {{ ref("new_counts") }}
) AS together
GROUP BY attribute_id, code, class_id
