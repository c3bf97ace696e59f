{% from "encode/_columns.sql" import each_attribute %}
-- cells -> distinct_values: the finite values of each numeric attribute.
SELECT attribute_id, x, count(*) AS row_count
FROM (SELECT {{ each_attribute(attributes, "v", "x") }} FROM {{ ref("cells") }}) AS long_form
WHERE x > {{ -INFINITY }} AND x < {{ INFINITY }}
GROUP BY attribute_id, x
