-- Cutting after a cell leaves L of a class below and R above. Each cell's share of L² and of R²
-- is worked out here, so that running sums give ΣL² and ΣR² with no grid of cells by classes.
-- In:  histogram, tree_attributes (attribute, softness)
-- Out: node_id, attribute, softness, code, mass, below_gain, above_gain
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
