-- term_totals -> scores: the share of all pairs of rows that differ in class and fall in different terms,
-- less a constant of the node. The pairs of different classes that stay in one term count against a
-- candidate.
SELECT node_id, attribute, candidate, -sum(mass * mass - squares) / sum(mass) / sum(mass) AS score
FROM {{ ref("term_totals") }}
GROUP BY node_id, attribute, candidate
