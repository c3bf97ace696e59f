-- members, new_members -> merged_members: both.
SELECT row_number, training_row, pattern_id, fingerprint{% if weighted %}, row_weight{% endif %} FROM {{ ref("members") }}
UNION ALL
SELECT row_number, training_row, pattern_id, fingerprint{% if weighted %}, row_weight{% endif %} FROM {{ ref("new_members") }}
