-- entropies -> scores: the least entropy is best, as in fuzzy ID3.
SELECT node_id, attribute, candidate, -entropy AS score FROM {{ ref("entropies") }}
