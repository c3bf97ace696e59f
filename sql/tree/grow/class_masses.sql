-- members -> class_masses: how much of each class each node of this level holds.
SELECT
    node_id,
    class_id,
    sum(weight * row_count) AS mass,
    CAST(sum(CASE WHEN is_strongest THEN row_count ELSE 0 END) AS BIGINT) AS strongest_rows
FROM {{ ref("members") }}
GROUP BY node_id, class_id
