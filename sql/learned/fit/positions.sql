-- coordinates, multipliers -> positions: each code's place on its attribute's two axes, counted from 0. A
-- multiplier is the learned millionths of a point for a unit of a coordinate.
SELECT
    attribute_id,
    code,
    CAST(x - min(x) OVER (PARTITION BY attribute_id) AS INTEGER) AS x,
    CAST(y - min(y) OVER (PARTITION BY attribute_id) AS INTEGER) AS y,
    CAST(mismatch AS INTEGER) AS mismatch,
    row_count
FROM (
    SELECT
        r.attribute_id,
        r.code,
        r.row_count,
        m.mismatch,
        floor(CAST(m.place * r.place + m.percentile * r.percentile AS {{ DOUBLE }}) / 1e6 + 0.5) AS x,
        floor(CAST(m.share * r.share + m.absent * r.absent AS {{ DOUBLE }}) / 1e6 + 0.5) AS y
    FROM {{ ref("coordinates") }} AS r
    JOIN {{ ref("multipliers") }} AS m ON m.attribute_id = r.attribute_id
) AS scaled
