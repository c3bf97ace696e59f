-- percentiles -> bands: each code's band, the group within which classes are counted. A category is its own
-- band. Bins are too fine for that, so they merge into bands of equal frequency.
SELECT
    attribute_id,
    code,
    row_count,
    place,
    percentile,
    CASE
        WHEN ordered AND attribute_id IN ({{ numeric or [0] }})
        THEN 1 + CAST(floor(least(percentile, 999) * {{ bands }} / 1e3) AS BIGINT)
        ELSE code
    END AS band
FROM {{ ref("percentiles") }}
