-- categories, tested -> tested_categories: the categories that the tree's splits name.
SELECT categories.attribute_id, categories.code, categories.text_value, categories.number_value
FROM {{ ref("categories") }}
JOIN {{ ref("tested") }} ON tested.attribute_id = categories.attribute_id AND tested.code = categories.code
