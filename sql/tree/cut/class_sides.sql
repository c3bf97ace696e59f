-- histogram, tree_attributes -> class_sides: each cell's share of L² and of R², where cutting after a cell
-- leaves L of a class below and R above. Running sums of these give ΣL² and ΣR² with no grid of cells by
-- classes.
SELECT
    h.node_id,
    h.attribute,
    a.softness,
    h.code,
    h.mass,
    h.mass * (2 * (sum(h.mass) OVER upward) - h.mass) AS below_gain,
    h.mass * (2 * ((sum(h.mass) OVER whole) - sum(h.mass) OVER upward) + h.mass) AS above_gain
FROM {{ ref("histogram") }} AS h
JOIN {{ ref("tree_attributes") }} AS a ON a.attribute = h.attribute
WHERE a.softness IS NOT NULL AND h.code > 0
WINDOW
    upward AS (PARTITION BY h.node_id, h.attribute, h.class_id ORDER BY h.code ROWS UNBOUNDED PRECEDING),
    whole AS (
        PARTITION BY h.node_id, h.attribute, h.class_id ORDER BY h.code
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
    )
