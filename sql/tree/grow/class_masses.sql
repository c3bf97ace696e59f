-- members -> class_masses: how much of each class each node of this level holds.
SELECT
    node_id,
    class_id,
    sum(ceil(weight * copies)) AS mass,
    sum(CASE WHEN is_strongest THEN ceil({{ whole_row }} * copies) ELSE 0 END) AS strongest_rows
FROM {{ ref("members") }}
GROUP BY node_id, class_id
