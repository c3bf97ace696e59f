-- band_classes -> information: each attribute's mutual information with the class, in billionths of a nat.
-- Small bands are discounted, or an attribute with many rare values would seem to tell everything.
SELECT
    attribute_id,
    sum(CAST(floor(
        1e9 * row_count / all_rows * ln(row_count * all_rows / (band_rows * class_rows))
        * (band_rows / (band_rows + {{ smoothing }})) * (band_rows / (band_rows + {{ smoothing }})) + 0.5
    ) AS BIGINT)) AS information
FROM {{ ref("band_classes") }}
GROUP BY attribute_id
