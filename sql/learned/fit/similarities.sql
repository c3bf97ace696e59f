{% from "learned/_formulas.sql" import value_distance %}
-- positions, weights -> similarities: what each pair of values adds to the JDCN, for the attributes with few
-- enough categories to list. It is for reading; scoring works from the positions.
SELECT q.attribute, q.value, p.value AS other_value, w.weight - {{ value_distance() }} AS similarity
FROM {{ ref("positions") }} AS q
JOIN {{ ref("positions") }} AS p ON p.attribute_id = q.attribute_id
JOIN {{ ref("weights") }} AS w ON w.attribute_id = q.attribute_id
WHERE q.attribute_id IN ({{ attributes or [0] }}) AND q.row_count > 0 AND p.row_count > 0
