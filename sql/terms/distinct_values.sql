-- The distinct finite values of some numeric attributes.
-- In:  training (v1..vn)
-- Out: attribute, x, row_count
SELECT attribute, x, count(*) AS row_count
FROM (SELECT {{ unpivot(attributes, columns, "attribute", "x") }} FROM {{ ref("training") }}) AS long_form
WHERE x > {{ -INFINITY }} AND x < {{ INFINITY }}
GROUP BY attribute, x
