-- terms, dealt -> term_sizes: the weighted sum of each term's factors, and of their squares.
SELECT term_id, sum(floor(weight / {{ coarser }} * factor)) AS size, sum(floor(weight / {{ coarser }} * factor * factor)) AS square
FROM {{ ref("terms") }}
JOIN {{ ref("dealt") }} USING (row_id)
GROUP BY term_id
