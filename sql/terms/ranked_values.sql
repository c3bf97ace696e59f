-- distinct_values -> ranked_values: each value's rank and slice. Half of the scale goes by rows and half by
-- distinct values, so both a crowded range and a sparse tail are resolved, and few values get a slice each.
SELECT
    attribute,
    x,
    row_count,
    count(*) OVER upward AS value_rank,
    floor({{ slices / 2 }} * (
        CAST((sum(row_count) OVER upward) - row_count AS {{ DOUBLE }}) / sum(row_count) OVER whole
        + CAST((count(*) OVER upward) - 1 AS {{ DOUBLE }}) / count(*) OVER whole
    )) AS slice
FROM {{ ref("distinct_values") }}
WINDOW
    upward AS (PARTITION BY attribute ORDER BY x ROWS UNBOUNDED PRECEDING),
    whole AS (PARTITION BY attribute ORDER BY x ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
