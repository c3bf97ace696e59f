-- positions -> extents: the length of each attribute's axes, its mismatch and its number of codes.
SELECT attribute_id, max(x) AS x, max(y) AS y, max(mismatch) AS mismatch, max(code) + 1 AS codes
FROM {{ ref("positions") }}
GROUP BY attribute_id
