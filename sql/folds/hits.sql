-- answers -> hits: how many rows of each fold each candidate got right, of how many.
SELECT candidate, count(CASE WHEN winner = class_id THEN 1 END), count(*)
FROM {{ ref("answers") }}
GROUP BY candidate, fold
