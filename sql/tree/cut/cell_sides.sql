-- class_sides -> cell_sides: the same shares, with the classes added up.
SELECT
    node_id, attribute, softness, code,
    sum(mass) AS mass, sum(below_gain) AS below_gain, sum(above_gain) AS above_gain
FROM {{ ref("class_sides") }}
GROUP BY node_id, attribute, softness, code
