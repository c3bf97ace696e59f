-- In: shuffled, members, patterns. Out: the codes of the shuffle's first rows, numbered by `turn`.
SELECT s.turn, p.class_id, {{ columns }}
FROM (
    SELECT row_number, row_number() OVER (ORDER BY shuffle_key) AS turn
    FROM (SELECT row_number, shuffle_key FROM {{ ref("shuffled") }} ORDER BY shuffle_key LIMIT {{ size }}) AS first_rows
) AS s
JOIN {{ ref("members") }} AS m ON m.row_number = s.row_number
JOIN {{ ref("patterns") }} AS p ON p.pattern_id = m.pattern_id
