-- counts -> the training rows in each bin of some attributes, ascending.
SELECT attribute_id, code, CAST(sum(row_count) AS BIGINT)
FROM {{ ref("counts") }}
WHERE code > 0 AND attribute_id IN ({{ ids }})
GROUP BY attribute_id, code
ORDER BY attribute_id, code
