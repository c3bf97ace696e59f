{% from "profile/_values.sql" import each_value %}
-- training -> distinct_counts: how many different numbers each attribute takes.
SELECT attribute_id, count(DISTINCT cell_value)
FROM (
    SELECT {{ each_value(stored, attributes) }}
    FROM (SELECT * FROM {{ ref("training") }}{% if limit %} LIMIT {{ limit }}{% endif %}) AS source
) AS numbers
GROUP BY attribute_id
