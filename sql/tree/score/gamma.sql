-- positive_region -> scores: γ, the fuzzy-rough dependency of the class on a candidate, which is the node's
-- mean POS.
SELECT node_id, attribute, candidate, sum(mass * positive) / sum(mass) AS score
FROM {{ ref("positive_region") }}
GROUP BY node_id, attribute, candidate
