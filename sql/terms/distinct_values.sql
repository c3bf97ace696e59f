-- training -> distinct_values: the distinct finite values of some numeric attributes, and their rows.
SELECT attribute, x, count(*) AS row_count
FROM (SELECT {{ unpivot(attributes, columns, "attribute", "x") }} FROM {{ ref("training") }}) AS long_form
WHERE x > {{ -INFINITY }} AND x < {{ INFINITY }}
GROUP BY attribute, x
