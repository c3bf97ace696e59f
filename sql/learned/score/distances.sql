{% from "learned/_formulas.sql" import value_distance %}
-- query_cells, positions, pattern_cells -> distances: from every query to every pattern, a sum over the
-- attributes. The learned JDCN is the sum of the attributes' weights less this distance. This is the
-- definition; learned/search/ finds the same voters faster.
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
