-- ranked_values -> slices: a summary of bounded size, whatever the number of rows. A slice is stood for by
-- its middle value, which unlike a floating-point mean does not depend on the order of the rows.
SELECT s.attribute, s.lowest, r.x AS middle, s.highest, s.value_count, s.row_count
FROM (
    SELECT
        attribute,
        min(x) AS lowest,
        max(x) AS highest,
        count(*) AS value_count,
        CAST(sum(row_count) AS BIGINT) AS row_count,
        CAST(floor((min(value_rank) + max(value_rank)) / {{ 2.0 }}) AS BIGINT) AS middle_rank
    FROM {{ ref("ranked_values") }}
    GROUP BY attribute, slice
) AS s
JOIN {{ ref("ranked_values") }} AS r ON r.attribute = s.attribute AND r.value_rank = s.middle_rank
ORDER BY s.attribute, s.lowest
