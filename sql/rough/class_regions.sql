-- approximations, classes -> class_regions: the rows in each class's approximations and boundary, and Pawlak's
-- accuracy of approximation: lower / upper.
SELECT
    classes.label AS {{ name(prefix + "class") }},
    classes.row_count AS {{ name(prefix + "class_rows") }},
    lower_rows AS {{ name(prefix + "lower_rows") }},
    upper_rows AS {{ name(prefix + "upper_rows") }},
    upper_rows - lower_rows AS {{ name(prefix + "boundary_rows") }},
    CAST(lower_rows AS {{ DOUBLE }}) / NULLIF(upper_rows, 0) AS {{ name(prefix + "accuracy") }}
FROM (
    SELECT
        class_id,
        CAST(sum(CASE WHEN in_lower THEN granule_size ELSE 0 END) AS BIGINT) AS lower_rows,
        CAST(sum(CASE WHEN in_upper THEN granule_size ELSE 0 END) AS BIGINT) AS upper_rows
    FROM {{ ref("approximations") }}
    GROUP BY class_id
) AS sizes
JOIN {{ ref("classes") }} ON classes.class_id = sizes.class_id
ORDER BY classes.class_id
