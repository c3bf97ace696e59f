-- histogram, tree_attributes -> by_category: the split {= v, ≠ v} that each category v offers, as does
-- "missing" in a numeric attribute. The candidate is known by the code of v.
SELECT
    v.node_id,
    v.attribute,
    v.code AS candidate,
    t.class_id,
    coalesce(h.mass, 0) AS equal_mass,
    t.mass - coalesce(h.mass, 0) AS other_mass
FROM (
    SELECT DISTINCT h.node_id, h.attribute, h.code
    FROM {{ ref("histogram") }} AS h
    JOIN {{ ref("tree_attributes") }} AS a ON a.attribute = h.attribute
    WHERE a.is_categorical OR h.code = 0
) AS v
JOIN (
    SELECT node_id, class_id, sum(mass) AS mass FROM {{ ref("histogram") }} WHERE attribute = {{ any_attribute }}
    GROUP BY node_id, class_id
) AS t ON t.node_id = v.node_id
LEFT JOIN {{ ref("histogram") }} AS h
    ON h.node_id = v.node_id AND h.attribute = v.attribute AND h.code = v.code AND h.class_id = t.class_id
