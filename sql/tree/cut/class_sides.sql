-- numbers, class_totals -> class_sides: what each cell adds to L² and takes from R², where cutting after a cell
-- leaves L of a class below and R = T − L above. Running sums of these give ΣL² and ΣR² with no grid of cells
-- by classes.
SELECT t.slot, n.code, n.mass,
    n.mass * (2 * n.below - n.mass) AS below_gain,
    n.mass * (2 * (t.mass - n.below) + n.mass) AS above_loss
FROM (
    SELECT series, code, mass, sum(mass) OVER (PARTITION BY series ORDER BY code ROWS UNBOUNDED PRECEDING) AS below
    FROM {{ ref("numbers") }}
) AS n
JOIN {{ ref("class_totals") }} AS t ON t.series = n.series
