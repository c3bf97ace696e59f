-- nearest -> highest_correlated: what the fast search found, in the literal plan's terms.
SELECT query_id, pattern_id, {{ attribute_count }} - distance AS jdcn
FROM {{ ref("nearest") }}
