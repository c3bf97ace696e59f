-- score_levels -> for each class, the chance that a row of it scores above a row of another; a tie counts half.
SELECT scored_class, sum(inside * (outside_so_far - outside / 2)) / NULLIF(sum(inside) * sum(outside), 0)
FROM (
    SELECT *, sum(outside) OVER (PARTITION BY scored_class ORDER BY score) AS outside_so_far FROM {{ ref("score_levels") }}
) AS running
GROUP BY scored_class
