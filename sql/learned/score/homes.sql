-- In: located, pivots. Out: (query_id, pivot_id), a few pivots near each query: the nearest of each lot.
{% from "learned/_formulas.sql" import nearest_pivot %}
SELECT q.query_id, {{ nearest_pivot(pivot_sketch) }} AS pivot_id
FROM {{ ref("located") }} AS q
CROSS JOIN (SELECT *, pivot_id % {{ probes }} AS lot FROM {{ ref("pivots") }}) AS p
GROUP BY q.query_id, p.lot
