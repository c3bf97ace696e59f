-- nodes -> gains: the Gini impurity that the splits on each attribute remove.
SELECT attribute_id, {{ stable_sum("gain") }} AS gain
FROM {{ ref("nodes") }}
WHERE attribute_id IS NOT NULL
GROUP BY attribute_id
