-- class_sides -> cell_sides: the same, with the classes added up.
SELECT slot, code, sum(mass) AS mass, sum(below_gain) AS below_gain, sum(above_loss) AS above_loss
FROM {{ ref("class_sides") }}
GROUP BY slot, code
