-- numbers -> cumulative: each distinct finite number with the rows below it, and the number after it.
SELECT
    attribute_id,
    number,
    lead(number) OVER (PARTITION BY attribute_id ORDER BY number) AS next_number,
    count(*) AS row_count,
    CAST(sum(count(*)) OVER (PARTITION BY attribute_id ORDER BY number) AS BIGINT) - count(*) AS rows_below,
    CAST(sum(count(*)) OVER (PARTITION BY attribute_id) AS BIGINT) AS all_rows
FROM {{ ref("numbers") }}
WHERE abs(number) < {{ infinity }}
GROUP BY attribute_id, number
