-- vectors -> decisions: the class with the largest membership.
-- Memberships within 1e-12 of it are tied, and the first of those in class order wins.
SELECT
    query_id,
    CASE{% for c in classes %} WHEN m{{ c.id }} >= least_tied THEN {{ c.id }}{% endfor %} END AS winner,
    CASE{% for c in classes %} WHEN m{{ c.id }} >= least_tied THEN m{{ c.id }}{% endfor %} END AS membership,
    {% for c in classes %}m{{ c.id }}, {% endfor %}

    CAST(jdcn AS INTEGER) AS jdcn,
    CAST(support AS BIGINT) AS support,
    least_tied <= 0 OR {% call(c) sum_over(classes) %}CAST(m{{ c.id }} >= least_tied AS INTEGER){% endcall %} > 1 AS tied
FROM (SELECT *, best - {{ 1e-12 }} AS least_tied FROM {{ ref("vectors") }}) AS compared
