{% from "learned/_formulas.sql" import value_distance %}
-- voters, query_cells, pattern_cells, positions, weights -> nearest_values: one query beside its nearest voter.
SELECT w.attribute_id, p.value, w.weight, {{ value_distance() }} AS distance
FROM (SELECT point_id FROM {{ ref("voters") }} ORDER BY distance, point_id LIMIT 1) AS nearest
JOIN {{ ref("pattern_cells") }} AS pc ON pc.pattern_id = nearest.point_id
JOIN {{ ref("query_cells") }} AS qc ON qc.attribute_id = pc.attribute_id
JOIN {{ ref("positions") }} AS q ON q.attribute_id = qc.attribute_id AND q.code = qc.code
JOIN {{ ref("positions") }} AS p ON p.attribute_id = pc.attribute_id AND p.code = pc.code
JOIN {{ ref("weights") }} AS w ON w.attribute_id = pc.attribute_id
