-- categories, seen -> merged_categories: the model's own keep their codes, so its patterns stay as they are,
-- and the new ones follow in ascending order.
SELECT attribute_id, code, text_value, number_value, code AS old_code FROM {{ ref("categories") }}
UNION ALL
SELECT
    seen.attribute_id,
    coalesce(sizes.category_count, 0) + row_number() OVER (PARTITION BY seen.attribute_id ORDER BY seen.code),
    seen.text_value,
    seen.number_value,
    NULL
FROM {{ ref("seen") }}
LEFT JOIN (
    SELECT attribute_id, count(*) AS category_count FROM {{ ref("categories") }} GROUP BY attribute_id
) AS sizes ON sizes.attribute_id = seen.attribute_id
WHERE NOT EXISTS (
    SELECT 1 FROM {{ ref("categories") }} AS known
    WHERE known.attribute_id = seen.attribute_id AND {{ by_code_point("known.text_value") }} = {{ by_code_point("seen.text_value") }}
) AND NOT EXISTS (
    SELECT 1 FROM {{ ref("categories") }} AS known
    WHERE known.attribute_id = seen.attribute_id AND known.number_value = seen.number_value
)
