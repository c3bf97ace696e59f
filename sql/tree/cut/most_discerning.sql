-- sides -> rated_cuts: each cut with the pairs of different classes that it tells apart, below · above − Σ L
-- · R. Since Σ (L + R)² is the same for every cut of an attribute, ½ (ΣL² + ΣR²) stands for −Σ L · R.
SELECT *, (below * above + (below_squares + above_squares) / 2) / (below + above) / (below + above) AS merit
FROM {{ ref("sides") }}
