-- γ, the fuzzy-rough dependency of the class on a candidate: the node's mean POS.
-- In:  positive_region
-- Out: node_id, attribute, candidate, score
SELECT node_id, attribute, candidate, sum(mass * positive) / sum(mass) AS score
FROM {{ ref("positive_region") }}
GROUP BY node_id, attribute, candidate
