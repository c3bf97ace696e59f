-- beliefs, placed -> located: the beliefs, with one number for the bag and its granule.
SELECT beliefs.*, bag * 256 + ((placed.granules >> CAST(bag * 8 AS INTEGER)) & 255) AS slot
FROM {{ ref("beliefs") }}
JOIN {{ ref("placed") }} ON placed.row_id = beliefs.row_id
