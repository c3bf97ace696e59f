-- histogram -> by_category: the split {= v, ≠ v} that each category v offers, as does "missing" in a numeric
-- attribute. The candidate is known by the code of v.
{% set offering %}
(SELECT * FROM {{ ref("histogram") }} WHERE code = 0{% if categorical %} OR attribute IN ({{ categorical }}){% endif %})
{%- endset %}
SELECT
    v.node_id,
    v.attribute,
    v.code AS candidate,
    t.class_id,
    coalesce(h.mass, 0) AS equal_mass,
    t.mass - coalesce(h.mass, 0) AS other_mass
FROM (SELECT DISTINCT node_id, attribute, slot, code FROM {{ offering }} AS h) AS v
JOIN (
    SELECT node_id, class_id, sum(mass) AS mass FROM {{ ref("histogram") }} WHERE attribute = {{ any_attribute }}
    GROUP BY node_id, class_id
) AS t ON t.node_id = v.node_id
LEFT JOIN {{ offering }} AS h ON h.slot = v.slot AND h.code = v.code AND h.class_id = t.class_id
