-- scores, entropies -> best_scores: the candidates that share a node's best score, and the least entropy
-- among them.
SELECT node_id, attribute, candidate, entropy, min(entropy) OVER (PARTITION BY node_id) AS least_entropy
FROM (
    SELECT e.*, s.score, max(s.score) OVER (PARTITION BY s.node_id) AS best
    FROM {{ ref("scores") }} AS s
    JOIN {{ ref("entropies") }} AS e ON e.node_id = s.node_id AND e.attribute = s.attribute AND e.candidate = s.candidate
) AS scored
WHERE score >= best - {{ TIE }}
