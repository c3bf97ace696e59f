-- term_totals -> entropies: the candidates that separate something, with their fuzzy entropy, which breaks
-- every tie.
SELECT node_id, attribute, candidate, sum(entropy) / sum(mass) AS entropy
FROM {{ ref("term_totals") }}
GROUP BY node_id, attribute, candidate
HAVING min(first_position) < max(last_position)
