-- query_cells, classes, credits, leans -> contributions: a row for every attribute and class, zeros included,
-- with the strength that the query's value added to that class's voters.
SELECT
    qc.query_id,
    qc.attribute_id,
    classes.class_id,
    coalesce(l.lean, 0) AS lean,
    coalesce(c.contribution, 0) AS contribution
FROM {{ ref("query_cells") }} AS qc
CROSS JOIN {{ ref("classes") }}
LEFT JOIN {{ ref("credits") }} AS c
    ON c.query_id = qc.query_id AND c.attribute_id = qc.attribute_id AND c.class_id = classes.class_id
LEFT JOIN {{ ref("leans") }} AS l ON l.attribute_id = qc.attribute_id AND l.code = qc.code AND l.class_id = classes.class_id
