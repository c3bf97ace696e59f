-- categories, counts -> left_categories: those that a training row still has, coded from 1 again.
SELECT
    attribute_id,
    CAST(row_number() OVER (PARTITION BY attribute_id ORDER BY code) AS BIGINT) AS code,
    text_value,
    number_value,
    code AS old_code
FROM {{ ref("categories") }}
WHERE EXISTS (SELECT 1 FROM {{ ref("counts") }} WHERE counts.attribute_id = categories.attribute_id AND counts.code = categories.code)
