-- score_levels -> running: from the highest score down, the weight so far and that of it in the class.
SELECT *,
    sum(weight) OVER (PARTITION BY part, scored_class ORDER BY score DESC) AS weight_so_far,
    sum(inside) OVER (PARTITION BY part, scored_class ORDER BY score DESC) AS inside_so_far,
    sum(weight) OVER (PARTITION BY part, scored_class) AS all_weight
FROM {{ ref("score_levels") }}
