{% from "encode/_columns.sql" import each_attribute %}
-- query_codes, pattern_codes -> class_counts: t of the static membership degree, in each trial.
SELECT q.query_id, q.attribute_id, coalesce(known.class_id, 1) AS class_id, coalesce(known.t, 0) AS t
FROM (SELECT query_id, trial, {{ each_attribute(attributes, "c", "code") }} FROM {{ ref("query_codes") }}) AS q
LEFT JOIN (
    SELECT trial, attribute_id, code, class_id, sum(row_count) AS t
    FROM (SELECT trial, class_id, row_count, {{ each_attribute(attributes, "c", "code") }} FROM {{ ref("pattern_codes") }}) AS cells
    GROUP BY trial, attribute_id, code, class_id
) AS known ON known.trial = q.trial AND known.attribute_id = q.attribute_id AND known.code = q.code
