{% from "learned/_formulas.sql" import value_distance %}
-- shares, query_cells, pattern_cells, weights, positions -> credits: each class's membership split among the
-- attributes. A voter's share goes to them in the proportion in which they make up its JDCN, and evenly if
-- that is 0.
{% set part %}s.share * CASE
        WHEN s.jdcn = 0 THEN {{ 1 / attribute_count }}
        ELSE CAST(coalesce(w.weight - {{ value_distance() }}, 0) AS {{ DOUBLE }}) / s.jdcn
    END{% endset %}
SELECT s.query_id, qc.attribute_id, s.class_id, {{ stable_sum(part) }} AS contribution
FROM {{ ref("shares") }} AS s
JOIN {{ ref("query_cells") }} AS qc ON qc.query_id = s.query_id
JOIN {{ ref("pattern_cells") }} AS pc ON pc.pattern_id = s.point_id AND pc.attribute_id = qc.attribute_id
JOIN {{ ref("weights") }} AS w ON w.attribute_id = qc.attribute_id
LEFT JOIN {{ ref("positions") }} AS q ON q.attribute_id = qc.attribute_id AND q.code = qc.code
LEFT JOIN {{ ref("positions") }} AS p ON p.attribute_id = pc.attribute_id AND p.code = pc.code
GROUP BY s.query_id, qc.attribute_id, s.class_id
