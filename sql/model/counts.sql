{% from "encode/_columns.sql" import each_attribute %}
{% from "encode/_planes.sql" import partition %}
-- patterns -> counts: the training rows of each class that have each code of each attribute.
SELECT {{ partition(layout) }}attribute_id, code, class_id, CAST(sum(row_count) AS BIGINT) AS row_count
FROM (
    SELECT {{ partition(layout) }}class_id, row_count,
        {{ each_attribute(layout.attributes, "c", "code") }}
    FROM {{ ref("patterns") }}
) AS cells
GROUP BY {{ partition(layout) }}attribute_id, code, class_id
