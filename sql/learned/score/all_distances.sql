-- In: query_cells, pattern_cells, positions.
-- Out: the distance from every query to every pattern, as it is defined: a sum over the attributes.
-- The learned JDCN is the sum of the attributes' weights less this distance.
{% from "learned/_formulas.sql" import value_distance %}
SELECT
    qc.query_id,
    pc.pattern_id AS point_id,
    pc.class_id,
    pc.row_count,
    CAST(sum({{ value_distance() }}) AS INTEGER) AS distance
FROM {{ ref("query_cells") }} AS qc
JOIN {{ ref("positions") }} AS q ON q.attribute_id = qc.attribute_id AND q.code = qc.code
JOIN {{ ref("pattern_cells") }} AS pc ON pc.attribute_id = qc.attribute_id
JOIN {{ ref("positions") }} AS p ON p.attribute_id = pc.attribute_id AND p.code = pc.code
GROUP BY qc.query_id, pc.pattern_id, pc.class_id, pc.row_count
