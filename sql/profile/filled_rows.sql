-- tallies -> filled_rows: the rows in which each text attribute has a value, and whether any is stored with outer spaces.
SELECT attribute_id, CAST(sum(row_count) AS BIGINT), bool_or(is_padded)
FROM {{ ref("tallies") }}
GROUP BY attribute_id
