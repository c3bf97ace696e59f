-- relation, attributes, classes -> contributions: the terms of B = W o R, zeros included.
SELECT
    totals.query_id, totals.attribute_id, classes.class_id,
    CAST(totals.s AS {{ number }}) AS s,
    CAST(coalesce(relation.t, 0) AS {{ number }}) AS t,
    attributes.weight,
    attributes.weight * coalesce(relation.r, 0) AS contribution
FROM (SELECT DISTINCT query_id, attribute_id, s FROM {{ ref("relation") }}) AS totals
JOIN {{ ref("attributes") }} ON attributes.attribute_id = totals.attribute_id
CROSS JOIN {{ ref("classes") }}
LEFT JOIN {{ ref("relation") }}
    ON relation.query_id = totals.query_id AND relation.attribute_id = totals.attribute_id
    AND relation.class_id = classes.class_id
