-- positions, codes, special_codes, counts -> carried_positions: each code where it lay before. A new category
-- lies where an unseen one did, as far from every other category as they are from each other.
SELECT sources.attribute_id, sources.code, p.x, p.y, p.mismatch, CAST(coalesce(sizes.row_count, 0) AS BIGINT) AS row_count
FROM (
    SELECT attribute_id, code, old_code FROM {{ ref("special_codes") }} WHERE code >= 0
    UNION ALL
    SELECT codes.attribute_id, codes.code, coalesce(codes.old_code, unseen.old_code)
    FROM {{ ref("codes") }}
    JOIN {{ ref("special_codes") }} AS unseen ON unseen.attribute_id = codes.attribute_id AND unseen.code < 0
) AS sources
JOIN {{ ref("positions") }} AS p ON p.attribute_id = sources.attribute_id AND p.code = sources.old_code
LEFT JOIN (
    SELECT attribute_id, code, sum(row_count) AS row_count FROM {{ ref("counts") }} GROUP BY attribute_id, code
) AS sizes ON sizes.attribute_id = sources.attribute_id AND sizes.code = sources.code
