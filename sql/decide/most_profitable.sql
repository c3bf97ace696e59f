-- cuts -> most_profitable: the threshold that earns most, and of those the highest.
SELECT threshold, selected, hits, all_hits, all_hits + all_misses, {{ gain }} * hits - {{ cost }} * selected AS profit
FROM {{ ref("cuts") }}
ORDER BY profit DESC, threshold DESC
LIMIT 1
