{% from "encode/_columns.sql" import each_attribute %}
-- patterns -> counts: the training rows of each class that have each code of each attribute.
SELECT attribute_id, code, class_id, CAST(sum(row_count) AS BIGINT) AS row_count
FROM (SELECT class_id, row_count, {{ each_attribute(attributes, "c", "code") }} FROM {{ ref("patterns") }}) AS cells
GROUP BY attribute_id, code, class_id
