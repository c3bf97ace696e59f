-- bands, favoured_class, band_classes -> coordinates: where each code lies on each scale, as a whole number.
-- `share` is the thousandths of the code's rows that are of the favoured class, drawn towards the prior by a
-- few imaginary rows.
SELECT
    b.attribute_id,
    b.code,
    b.band,
    b.row_count,
    b.place,
    b.percentile,
    CAST(floor(
        1000 * (coalesce(c.row_count, 0) + {{ smoothing }} * t.prior) / (b.row_count + {{ smoothing }})
    ) AS BIGINT) AS share,
    CASE WHEN b.code = 0 THEN 1 ELSE 0 END AS absent
FROM {{ ref("bands") }} AS b
JOIN {{ ref("favoured_class") }} AS t ON t.attribute_id = b.attribute_id
LEFT JOIN {{ ref("band_classes") }} AS c ON c.attribute_id = b.attribute_id AND c.band = b.band AND c.class_id = t.class_id
