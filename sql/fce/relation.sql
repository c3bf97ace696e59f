-- class_counts -> relation: the fuzzy relation matrix R (equation 1).
-- r = t / s, where s sums t over the classes; 0 if s is 0.
SELECT *, coalesce(CAST(t AS {{ DOUBLE }}) / NULLIF(s, 0), 0) AS r
FROM (
    SELECT query_id, attribute_id, class_id, t, sum(t) OVER attribute_of_query AS s,
{% if static_rows %}
        CAST(NULL AS INTEGER) AS jdcn, {{ static_rows }} AS support
{% else %}
        jdcn, ceil(sum(class_rows) OVER attribute_of_query) AS support
{% endif %}
    FROM {{ ref("class_counts") }}
    WINDOW attribute_of_query AS (PARTITION BY query_id, attribute_id)
) AS totalled
