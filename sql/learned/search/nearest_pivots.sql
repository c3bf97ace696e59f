{% from "learned/_formulas.sql" import nearest_pivot %}
-- query_signatures, pivots -> nearest_pivots: a few pivots near each query: the nearest of each bucket.
SELECT q.query_id, {{ nearest_pivot(pivot_sketch) }} AS pivot_id
FROM {{ ref("query_signatures") }} AS q
CROSS JOIN (SELECT *, pivot_id % {{ probes }} AS bucket FROM {{ ref("pivots") }}) AS p
GROUP BY q.query_id, p.bucket
