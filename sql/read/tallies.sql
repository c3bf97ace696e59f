-- forms -> tallies: for each column, its number of cells in each form, whether all of them would print back
-- as they were typed, whether all are bare (a cast can read them as they are), and whether any holds a time of day.
SELECT position, map(list(form), list(cells)), bool_and(verbatim), bool_and(bare), bool_or(has_clock)
FROM (
    SELECT position, form, count(*) FILTER (form <> 'missing') AS cells,
        bool_and(coalesce(cell = CASE
            WHEN form IN ('bit', 'whole', 'big') THEN CAST(TRY_CAST(cell AS BIGINT) AS TEXT)
            WHEN form IN ('point', 'point_or_thousands', 'scientific') THEN CAST(TRY_CAST(cell AS DOUBLE) AS TEXT)
            WHEN form = 'boolean' THEN lower(cell)
            WHEN form = 'time' THEN CAST(TRY_CAST(cell AS TIME) AS TEXT)
            WHEN form = 'date' AND length(cell) = 10 THEN CAST(TRY_CAST(cell AS DATE) AS TEXT)
            WHEN form = 'date' THEN CAST(TRY_CAST(cell AS TIMESTAMP) AS TEXT)
        END, FALSE)) AS verbatim,
        bool_and(cell = untrimmed AND strlen(cell) = length(cell) AND form <> 'missing') AS bare,
        bool_or(contains(cell, ':')) AS has_clock
    FROM {{ ref("forms") }} GROUP BY position, form
) GROUP BY position
