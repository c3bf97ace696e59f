-- One minus the fuzzy Gini impurity.
-- In:  term_totals
-- Out: node_id, attribute, candidate, score
SELECT node_id, attribute, candidate, sum(squares / mass) / sum(mass) AS score
FROM {{ ref("term_totals") }}
GROUP BY node_id, attribute, candidate
