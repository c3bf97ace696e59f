-- members -> last_numbers: the highest number of a training row and of a pattern.
SELECT max(row_number), max(pattern_id) FROM {{ ref("members") }}
