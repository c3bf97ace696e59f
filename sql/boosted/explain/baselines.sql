{% from "encode/_columns.sql" import columns %}
-- granules -> baselines: each class's score before any condition is asked, which is that of the average row.
SELECT class_id, CAST(sum(root_value) AS BIGINT) AS baseline
FROM (
    SELECT {{ unpivot(classes | map(attribute="id") | list, columns(classes, "value_"), "class_id", "root_value") }}
    FROM {{ ref("granules") }}
    WHERE depth = 0
) AS roots
GROUP BY class_id
