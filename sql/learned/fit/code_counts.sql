-- counts, places -> code_counts: every code with its rows and its place, which is NULL for a code outside any
-- order. `places` lists the ordered codes, the missing code and the unseen code, whether or not a training
-- row has them.
SELECT attribute_id, code, max(place) AS place, CAST(sum(row_count) AS BIGINT) AS row_count
FROM (
    SELECT attribute_id, code, CAST(NULL AS BIGINT) AS place, row_count FROM {{ ref("counts") }}
    UNION ALL
    SELECT attribute_id, code, nullif(place, -1), 0 FROM {{ ref("places") }}
) AS listed
GROUP BY attribute_id, code
