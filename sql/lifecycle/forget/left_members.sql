-- members, matched -> left_members: the training rows that are not forgotten.
SELECT * FROM {{ ref("members") }}
WHERE NOT EXISTS (SELECT 1 FROM {{ ref("matched") }} WHERE matched.row_number = members.row_number)
