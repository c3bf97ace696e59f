-- counts -> class_shares: how far each code moves each class's share of the training rows from its
-- share of them all. So that a rare code says little, it is given some more rows that have the usual shares.
SELECT codes.attribute_id, codes.code, usual.class_id,
    (coalesce(counts.{{ copies }}, 0) + {{ smoothing }} * usual.share) / (codes.s + {{ smoothing }}) - usual.share AS shift
FROM (SELECT attribute_id, code, CAST(sum({{ copies }}) AS {{ DOUBLE }}) AS s FROM {{ ref("counts") }} GROUP BY attribute_id, code) AS codes
CROSS JOIN (
    SELECT class_id, CAST(sum({{ copies }}) AS {{ DOUBLE }}) / CAST(sum(sum({{ copies }})) OVER () AS {{ DOUBLE }}) AS share
    FROM {{ ref("counts") }}
    GROUP BY class_id
) AS usual
LEFT JOIN {{ ref("counts") }}
    ON counts.attribute_id = codes.attribute_id AND counts.code = codes.code AND counts.class_id = usual.class_id
WHERE codes.s > 0
