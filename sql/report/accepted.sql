-- answers -> accepted: the rows whose membership reaches the stored threshold, and those of them that are right.
SELECT count(*) AS row_count, count(CASE WHEN winner = class_id THEN 1 END) AS right_rows
FROM {{ ref("answers") }}
WHERE membership >= {{ threshold }}
