-- Rates each cut by the Gini purity of its two sides.
-- In:  sides
-- Out: the columns of sides, merit
SELECT *, (below_squares / below + above_squares / above) / (below + above) AS merit
FROM {{ ref("sides") }}
WHERE next_code IS NOT NULL
