-- memberships -> vectors: one row a query, with a column for each class.
-- Rounding to 15 decimals lets ten weights of 0.1 add up to exactly 1.
SELECT query_id, max(b) AS best, max(jdcn) AS jdcn, max(support) AS support
{%- for c in classes %},
    coalesce(max(CASE WHEN class_id = {{ c.id }} THEN b END), 0) AS m{{ c.id }}
{%- endfor %}

FROM (SELECT *, floor(membership * {{ 1e15 }} + {{ 0.5 }}) / {{ 1e15 }} AS b FROM {{ ref("memberships") }}) AS rounded
GROUP BY query_id
