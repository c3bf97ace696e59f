-- highest_correlated or jdcn, patterns -> evidence: the patterns of D', each with the number of training rows in D'.
SELECT d.query_id, d.pattern_id, d.jdcn, sum(p.row_count) OVER (PARTITION BY d.query_id) AS support
FROM {{ correlated }} AS d
JOIN {{ ref("patterns") }} AS p ON p.pattern_id = d.pattern_id
