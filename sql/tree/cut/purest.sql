-- sides -> rated_cuts: each cut with the Gini purity of its two sides.
SELECT *, (below_squares / below + above_squares / above) / (below + above) AS merit
FROM {{ ref("sides") }}
