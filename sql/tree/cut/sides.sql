-- cell_sides -> sides: what lies below and above a cut after each cell: the mass, the sum of the squared
-- class masses, and the sum of the codes. The last cell has nothing above it.
SELECT
    node_id,
    attribute,
    softness,
    code,
    lag(code) OVER (PARTITION BY node_id, attribute ORDER BY code DESC) AS next_code,
    sum(mass) OVER upward AS below,
    sum(below_gain) OVER upward AS below_squares,
    sum(mass * code) OVER upward AS below_codes,
    sum(mass) OVER beyond AS above,
    sum(above_gain) OVER beyond AS above_squares,
    sum(mass * code) OVER beyond AS above_codes
FROM {{ ref("cell_sides") }}
WINDOW
    upward AS (PARTITION BY node_id, attribute ORDER BY code ROWS UNBOUNDED PRECEDING),
    beyond AS (
        PARTITION BY node_id, attribute ORDER BY code DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    )
