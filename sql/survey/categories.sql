-- tallies -> categories: the values of each categorical attribute, coded from 1 in ascending order.
SELECT
    attribute_id,
    row_number() OVER (PARTITION BY attribute_id ORDER BY number_value, {{ by_code_point("text_value") }}) AS code,
    text_value,
    number_value
FROM (SELECT DISTINCT attribute_id, text_value, number_value FROM {{ ref("tallies") }}) AS seen
WHERE text_value IS NOT NULL OR number_value IS NOT NULL
