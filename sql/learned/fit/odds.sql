-- coordinates, band_classes -> odds: how much a code favours a class, in thousandths of a nat: the log of its
-- smoothed share over the prior, less a term that is the same for all classes. So a class that never has the
-- code gets 0 and needs no row. A training row must not count itself, so it takes `odds_without_one` for its
-- own class.
SELECT
    r.attribute_id,
    r.code,
    c.class_id,
    floor(1000 * ln(1 + c.row_count * c.all_rows / ({{ smoothing }} * c.class_rows)) + 0.5) AS odds,
    floor(1000 * ln(1 + (c.row_count - 1) * c.all_rows / ({{ smoothing }} * c.class_rows)) + 0.5) AS odds_without_one
FROM {{ ref("coordinates") }} AS r
JOIN {{ ref("band_classes") }} AS c ON c.attribute_id = r.attribute_id AND c.band = r.band
WHERE r.attribute_id IN ({{ attributes or [0] }})
