-- query_codes, patterns -> jdcn: the joint distribution correlated number (the paper's equation 2).
-- It says on how many attributes a training row equals the row to classify.
-- A pattern stands for row_count identical training rows.
SELECT
    q.query_id, p.pattern_id,
    {% call(a) sum_over(attributes) %}CAST(p.c{{ a.id }} = q.c{{ a.id }} AS INTEGER){% endcall %} AS jdcn
FROM {{ ref("query_codes") }} AS q
CROSS JOIN {{ ref("patterns") }} AS p
