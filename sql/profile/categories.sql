-- tallies -> categories: the table that a model keeps.
SELECT attribute_id, code, text_value, number_value FROM {{ ref("tallies") }}
