-- memberships -> decisions: one row a query, with the classes that have a membership in one list and those
-- memberships in another. It rounds and ties as vectors.sql and decisions.sql do.
SELECT query_id, CAST(max(jdcn) AS INTEGER) AS jdcn, CAST(max(support) AS BIGINT) AS support,
    array_agg(CAST(class_id AS BIGINT)) AS class_ids, array_agg(b) AS memberships,
    CAST(CASE WHEN max(least_tied) <= 0 THEN 1 ELSE min(CASE WHEN b >= least_tied THEN class_id END) END AS INTEGER) AS winner,
    max(least_tied) <= 0 OR count(CASE WHEN b >= least_tied THEN 1 END) > 1 AS tied
FROM (
    SELECT *, max(b) OVER (PARTITION BY query_id) - {{ 1e-12 }} AS least_tied
    FROM (SELECT *, floor(membership * {{ 1e15 }} + {{ 0.5 }}) / {{ 1e15 }} AS b FROM {{ ref("memberships") }}) AS rounded
) AS compared
GROUP BY query_id
