-- counts, bands -> band_classes: the contingency table of each attribute's bands with the class, and its
-- margins.
SELECT
    t.attribute_id,
    b.band,
    t.class_id,
    CAST(sum(t.row_count) AS {{ DOUBLE }}) AS row_count,
    CAST(sum(sum(t.row_count)) OVER (PARTITION BY t.attribute_id, b.band) AS {{ DOUBLE }}) AS band_rows,
    CAST(sum(sum(t.row_count)) OVER (PARTITION BY t.attribute_id, t.class_id) AS {{ DOUBLE }}) AS class_rows,
    CAST(sum(sum(t.row_count)) OVER (PARTITION BY t.attribute_id) AS {{ DOUBLE }}) AS all_rows
FROM {{ ref("counts") }} AS t
JOIN {{ ref("bands") }} AS b ON b.attribute_id = t.attribute_id AND b.code = t.code
GROUP BY t.attribute_id, b.band, t.class_id
