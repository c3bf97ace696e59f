-- categories -> other_categories: the same, without the columns that are read as words.
SELECT * FROM {{ ref("categories") }} WHERE attribute_id NOT IN ({{ ids }})
