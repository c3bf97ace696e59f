-- errors -> losses: by how much leaving each attribute out raises a row's error, as a mean and a mean square,
-- and the probed rows.
SELECT attribute_id, sum(copies * loss) / sum(copies), sum(copies * loss * loss) / sum(copies), CAST(sum(copies) AS BIGINT)
FROM (
    SELECT attribute_id, copies, error - max(CASE WHEN attribute_id = 0 THEN error END) OVER (PARTITION BY pattern_id) AS loss
    FROM {{ ref("errors") }}
) AS compared
WHERE attribute_id > 0
GROUP BY attribute_id
