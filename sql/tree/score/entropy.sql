-- Fuzzy ID3: the least entropy is best.
-- In:  entropies
-- Out: node_id, attribute, candidate, score
SELECT node_id, attribute, candidate, -entropy AS score FROM {{ ref("entropies") }}
