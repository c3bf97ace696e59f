{% from "rough/_keys.sql" import words %}
-- keyed -> patterns: the rows of each key and class. All that follows reads this in place of the rows.
SELECT {{ words(keys) }}, class_id, count(*) AS row_count
FROM {{ ref("keyed") }}
GROUP BY {{ words(keys) }}, class_id
