{% from "encode/_columns.sql" import each_attribute %}
-- query_codes, counts -> class_counts
-- t of equation 1 for the static membership degree, where D' is the whole training set: the rows
-- of each class that equal the row to classify on each attribute, as counted in training.
SELECT q.query_id, q.attribute_id, coalesce(counts.class_id, 1) AS class_id, coalesce(counts.row_count, 0) AS t
FROM (SELECT query_id, {{ each_attribute(attributes, "c", "code") }} FROM {{ ref("query_codes") }}) AS q
LEFT JOIN {{ ref("counts") }} ON counts.attribute_id = q.attribute_id AND counts.code = q.code
