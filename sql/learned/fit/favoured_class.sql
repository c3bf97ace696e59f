-- band_classes -> favoured_class: for each attribute, the class whose rows it moves furthest from chance.
SELECT attribute_id, class_id, prior
FROM (
    SELECT
        attribute_id,
        class_id,
        max(class_rows / all_rows) AS prior,
        row_number() OVER (
            PARTITION BY attribute_id
            ORDER BY sum(CAST(floor(greatest(
                1000 * (row_count - band_rows * class_rows / all_rows) * band_rows / (band_rows + {{ smoothing }}), 0
            )) AS BIGINT)) DESC, class_id
        ) AS choice
    FROM {{ ref("band_classes") }}
    GROUP BY attribute_id, class_id
) AS ranked
WHERE choice = 1
