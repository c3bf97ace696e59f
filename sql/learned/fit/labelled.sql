-- positions, attributes, labels, categories -> labelled: the positions, with the names that let a person read
-- them. `labels` lacks the categories of an attribute that has very many.
SELECT
    p.attribute_id,
    a.name AS attribute,
    p.code,
    coalesce(l.value, c.text_value, CAST(c.number_value AS {{ TEXT }})) AS value,
    p.row_count,
    p.x,
    p.y,
    p.mismatch
FROM {{ ref("positions") }} AS p
JOIN {{ ref("attributes") }} AS a ON a.attribute_id = p.attribute_id
LEFT JOIN {{ ref("labels") }} AS l ON l.attribute_id = p.attribute_id AND l.code = p.code
LEFT JOIN {{ ref("categories") }} AS c ON c.attribute_id = p.attribute_id AND c.code = p.code
