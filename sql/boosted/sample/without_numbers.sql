-- categories -> without_numbers: the same, without the attributes that are now read as numbers.
SELECT * FROM {{ ref("categories") }} WHERE attribute_id NOT IN ({{ ids }})
