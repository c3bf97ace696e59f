-- assured -> lowest_precise: the lowest threshold that assures the wanted precision or, if none does, the best.
SELECT threshold, selected, hits, all_hits, all_hits + all_misses, assured
FROM {{ ref("assured") }}
ORDER BY least(assured, {{ wanted }}) DESC, threshold
LIMIT 1
