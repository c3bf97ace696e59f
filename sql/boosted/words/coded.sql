{% from "boosted/words/_factor.sql" import factor %}
-- found, candidates -> coded: each row's words by number, with their cell's factor. No word itself leaves a server.
SELECT row_number, word_id, {{ factor("sum(mass) OVER (PARTITION BY row_number, attribute_id)", scale) }} AS factor
FROM {{ ref("found") }}
JOIN {{ ref("candidates") }} USING (attribute_id, word)
