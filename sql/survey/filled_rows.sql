-- tallies -> the rows in which each text attribute has a value, and whether any has outer spaces.
SELECT attribute_id, CAST(sum(row_count) AS BIGINT) AS row_count, bool_or(is_padded) AS is_padded
FROM {{ ref("tallies") }}
WHERE text_value IS NOT NULL
GROUP BY attribute_id
