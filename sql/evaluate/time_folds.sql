-- keyed -> time_folds: periods of equal size in order of time. The first, 0, takes the remainder and is only trained on.
-- Rows of one time share a period, which may leave another empty.
SELECT row_number, dense_rank() OVER (ORDER BY stretch) - 1 AS fold
FROM (
    SELECT row_number,
        greatest(0, {{ count }} - floor(({{ rows }} - rank() OVER (ORDER BY split_key)) / {{ size | float }})) AS stretch
    FROM {{ ref("keyed") }}
) AS placed
