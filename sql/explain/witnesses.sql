-- evidence, members -> witnesses: the training rows behind each answer, the most correlated and then
-- the earliest first, up to a cap. Capping each pattern first keeps large ones from fanning out.
SELECT *
FROM (
    SELECT e.*, m.training_row,
        row_number() OVER (PARTITION BY e.query_id ORDER BY e.jdcn DESC, m.row_number) AS place
    FROM {{ ref("evidence") }} AS e
    JOIN (
        SELECT pattern_id, row_number, training_row, row_number() OVER (PARTITION BY pattern_id ORDER BY row_number) AS nth
        FROM {{ ref("members") }}
        WHERE pattern_id IN (SELECT pattern_id FROM {{ ref("evidence") }})
    ) AS m ON m.pattern_id = e.pattern_id AND m.nth <= {{ most }}
) AS ranked
WHERE place <= {{ most }}
