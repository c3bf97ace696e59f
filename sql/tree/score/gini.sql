-- term_totals -> scores: one minus the fuzzy Gini impurity.
SELECT node_id, attribute, candidate, sum(squares / mass) / sum(mass) AS score
FROM {{ ref("term_totals") }}
GROUP BY node_id, attribute, candidate
