-- In: json_records. Out: each different sequence of keys and types, with its first row. The keys are NULL
-- for a record that is no object, or is too long.
SELECT
    CASE WHEN json_type(record) = 'OBJECT' AND strlen(record) <= {{ line_bytes }} THEN json_keys(record) END AS keys,
    json_type(record, '$.*') AS types,
    min(sqlfce_row) AS first_row
FROM (SELECT {{ ROW_NUMBER }} AS sqlfce_row, record FROM {{ ref("json_records") }})
GROUP BY 1, 2
