-- distinct_values -> quantiles: the lowest and highest value of each bin. Few values get a bin each.
-- Otherwise half of the bins go by rows and half by distinct values, which resolves a sparse tail too.
SELECT attribute_id, min(x) AS lowest, max(x) AS highest
FROM (
    SELECT attribute_id, x,
        CASE WHEN count(*) OVER whole <= {{ bins }} THEN count(*) OVER upward ELSE floor({{ bins / 2 }} * (
            CAST((sum(row_count) OVER upward) - row_count AS {{ DOUBLE }}) / sum(row_count) OVER whole
            + CAST((count(*) OVER upward) - 1 AS {{ DOUBLE }}) / count(*) OVER whole
        )) END AS bin
    FROM {{ ref("distinct_values") }}
    WINDOW
        upward AS (PARTITION BY attribute_id ORDER BY x ROWS UNBOUNDED PRECEDING),
        whole AS (PARTITION BY attribute_id ORDER BY x ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
) AS placed
GROUP BY attribute_id, bin
ORDER BY attribute_id, bin
