-- numbers -> class_totals: each class's mass T in a slot, and the sum of its codes.
SELECT series, min(slot) AS slot, min(node_id) AS node_id, min(attribute) AS attribute,
    sum(mass) AS mass, sum(mass * code) AS codes
FROM {{ ref("numbers") }}
GROUP BY series
