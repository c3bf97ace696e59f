-- links, patterns -> voter_weights: with --row-weight or --class-weight, the weight of each point's rows.
-- It is a whole number, in which the average training row has {{ units }}.
SELECT l.{{ voter }} AS point_id, CAST(sum(ceil(p.row_weight * {{ units / mean }})) AS BIGINT) AS weight,
    sum(p.row_weight) AS row_weight
FROM {{ ref("links") }} AS l
JOIN {{ ref("patterns") }} AS p ON p.pattern_id = l.pattern_id
GROUP BY l.{{ voter }}
