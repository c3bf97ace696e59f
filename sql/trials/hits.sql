-- held_out -> how many rows each trial got right, of how many.
SELECT trial, count(CASE WHEN winner = class_id THEN 1 END), count(*)
FROM {{ ref("held_out") }}
GROUP BY trial
