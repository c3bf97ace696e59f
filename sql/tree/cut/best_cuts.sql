-- rated_cuts -> best_cuts: the best cuts of each attribute in each node, numbered from the lowest.
SELECT *, row_number() OVER (PARTITION BY node_id, attribute ORDER BY code) AS tie_rank
FROM (SELECT *, max(merit) OVER (PARTITION BY node_id, attribute) AS best FROM {{ ref("rated_cuts") }}) AS rated
WHERE merit >= best - {{ TIE }}
