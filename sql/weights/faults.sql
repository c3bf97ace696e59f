-- cells -> faults: how many rows have a class but no usable weight, the first of them, and the largest weight.
SELECT count(bad_row), min(bad_row), max(row_weight)
FROM (
    SELECT row_weight, CASE WHEN row_weight BETWEEN 0 AND {{ most }} THEN NULL ELSE row_number END AS bad_row
    FROM {{ ref("cells") }}
    WHERE class_value IS NOT NULL
) AS checked
