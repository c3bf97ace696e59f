-- answers -> how many rows of each fold are right, of how many.
SELECT count(CASE WHEN winner = class_id THEN 1 END), count(*) FROM {{ ref("answers") }} GROUP BY fold
