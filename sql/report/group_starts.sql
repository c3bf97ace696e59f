-- counts -> group_starts: the first code of each of a few groups of bins with about equal rows.
-- A bin goes to the group that its middle row falls in.
SELECT attribute_id, min(code) AS first_code
FROM (
    SELECT attribute_id, code, sum(row_count) / {{ 2.0 }} AS half,
        sum(sum(row_count)) OVER (PARTITION BY attribute_id ORDER BY code) AS rows_up_to,
        sum(sum(row_count)) OVER (PARTITION BY attribute_id) AS all_rows
    FROM {{ ref("counts") }}
    WHERE code > 0 AND attribute_id IN ({{ ids }})
    GROUP BY attribute_id, code
) AS bins
GROUP BY attribute_id, floor({{ groups }} * (rows_up_to - half) / all_rows)
