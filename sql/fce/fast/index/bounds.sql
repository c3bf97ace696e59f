{% from "encode/_planes.sql" import distance %}
-- probes, probed_patterns -> bounds: the fewest mismatches seen. The nearest patterns have no more.
SELECT q.query_id, min({{ distance(layout) }}) AS bound
FROM {{ ref("probed_patterns") }} AS p
JOIN {{ ref("probes") }} AS q ON q.bucket = p.bucket
GROUP BY q.query_id
