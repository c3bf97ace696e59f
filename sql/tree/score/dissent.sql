-- The mass that contradicts a term's largest class at each level.
-- In:  level_masses
-- Out: node_id, attribute, candidate, term, repeats, dissent
SELECT node_id, attribute, candidate, term, repeats, sum(mass) - max(mass) AS dissent
FROM {{ ref("level_masses") }}
GROUP BY node_id, attribute, candidate, term, level, repeats
