{% from "weights/_weight.sql" import weight %}
-- training -> totals: the rows of each class, their weight, and the largest weight among them.
SELECT class_id, count(*), sum({{ weight(weighted) }}), max({{ weight(weighted) }})
FROM {{ ref("training") }}
GROUP BY class_id
