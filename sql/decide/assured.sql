-- cuts -> assured: the precision that each threshold can be counted on to keep on fresh rows.
-- It is the lower end of Wilson's score interval, in which weighted rows count as Kish's effective number.
SELECT *, (share + z * z / (2 * n) - z * sqrt(greatest(0, share * (1 - share)) / n + z * z / (4 * n * n))) / (1 + z * z / n) AS assured
FROM (
    SELECT *, hits / selected AS share, selected * selected / squared_weights AS n, {{ z }} AS z
    FROM {{ ref("cuts") }}
) AS observed
