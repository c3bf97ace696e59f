-- categories -> short_categories: how many each attribute has, and the values themselves where they are few.
SELECT sizes.attribute_id, sizes.category_count, categories.text_value, categories.number_value
FROM (SELECT attribute_id, count(*) AS category_count FROM {{ ref("categories") }} GROUP BY attribute_id) AS sizes
LEFT JOIN {{ ref("categories") }} ON categories.attribute_id = sizes.attribute_id AND sizes.category_count <= {{ most }}
ORDER BY sizes.attribute_id, categories.code
