{% from "encode/_columns.sql" import each_attribute %}
-- training -> how many different numbers each attribute takes.
SELECT attribute_id, count(DISTINCT number_value)
FROM (
    SELECT {{ each_attribute(attributes, "v", "number_value") }}
    FROM (SELECT * FROM {{ ref("training") }}{% if limit %} LIMIT {{ limit }}{% endif %}) AS looked_at
) AS numbers
GROUP BY attribute_id
