-- cell_sides, class_totals -> sides: what lies below and above a cut after each cell but the last: the mass,
-- the sum of the squared class masses, and the sum of the codes.
SELECT s.slot, t.node_id, t.attribute, s.code, s.next_code, s.below, s.below_squares, s.below_codes,
    t.mass - s.below AS above, t.squares - s.lost AS above_squares, t.codes - s.below_codes AS above_codes
FROM (
    SELECT slot, code,
        lead(code) OVER (PARTITION BY slot ORDER BY code) AS next_code,
        sum(mass) OVER upward AS below,
        sum(below_gain) OVER upward AS below_squares,
        sum(mass * code) OVER upward AS below_codes,
        sum(above_loss) OVER upward AS lost
    FROM {{ ref("cell_sides") }}
    WINDOW upward AS (PARTITION BY slot ORDER BY code ROWS UNBOUNDED PRECEDING)
) AS s
JOIN (
    SELECT slot, node_id, attribute, sum(mass) AS mass, sum(mass * mass) AS squares, sum(codes) AS codes
    FROM {{ ref("class_totals") }}
    GROUP BY slot, node_id, attribute
) AS t ON t.slot = s.slot
WHERE s.next_code IS NOT NULL
