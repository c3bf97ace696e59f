-- keyed -> time_folds: periods of equal size in order of time. The first, 0, takes the remainder and is only trained on.
-- Rows of one time all go where the middle one of them falls, which may leave another period empty.
SELECT row_number, dense_rank() OVER (ORDER BY stretch) - 1 AS fold
FROM (
    SELECT row_number, greatest(0, {{ count }} - floor(({{ 2 * rows }} - first_place - last_place) / {{ 2.0 * size }})) AS stretch
    FROM (
        SELECT row_number, rank() OVER (ORDER BY split_key) AS first_place, count(*) OVER (ORDER BY split_key) AS last_place
        FROM {{ ref("keyed") }}
    ) AS ranked
) AS placed
