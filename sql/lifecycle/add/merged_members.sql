-- members, new_members -> merged_members: both.
SELECT row_number, training_row, pattern_id, fingerprint FROM {{ ref("members") }}
UNION ALL
SELECT row_number, training_row, pattern_id, fingerprint FROM {{ ref("new_members") }}
