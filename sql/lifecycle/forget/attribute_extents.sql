-- counts, left_categories -> attribute_extents: each attribute's missing and filled rows, and the range of
-- its categories if they are numbers.
SELECT sums.attribute_id, sums.missing_rows, sums.all_rows - sums.missing_rows, ranges.minimum, ranges.maximum
FROM (
    SELECT
        attribute_id,
        CAST(sum(CASE WHEN code = 0 THEN row_count ELSE 0 END) AS BIGINT) AS missing_rows,
        CAST(sum(row_count) AS BIGINT) AS all_rows
    FROM {{ ref("counts") }} GROUP BY attribute_id
) AS sums
LEFT JOIN (
    SELECT attribute_id, min(number_value) AS minimum, max(number_value) AS maximum
    FROM {{ ref("left_categories") }} WHERE abs(number_value) < {{ INFINITY }} GROUP BY attribute_id
) AS ranges ON ranges.attribute_id = sums.attribute_id
