-- rated_cuts -> best_cuts: the best cuts of each attribute in each node, numbered from the lowest.
SELECT r.*, row_number() OVER (PARTITION BY r.slot ORDER BY r.code) AS tie_rank
FROM {{ ref("rated_cuts") }} AS r
JOIN (SELECT slot, max(merit) AS merit FROM {{ ref("rated_cuts") }} GROUP BY slot) AS best ON best.slot = r.slot
WHERE r.merit >= best.merit - {{ TIE }}
