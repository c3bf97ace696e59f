-- value_classes -> summaries: for each attribute its rows, its values, the errors of answering each value's
-- commonest class, how often that class changes along the values, the missing rows,
-- whether it has fractions, and its range without the few lowest and highest values.
SELECT attribute_id,
    CAST(sum(row_count) AS BIGINT),
    count(*),
    CAST(sum(row_count - majority) AS BIGINT),
    count(CASE WHEN class_id <> previous_class THEN 1 END),
    CAST(sum(CASE WHEN text_value IS NULL AND number_value IS NULL THEN row_count ELSE 0 END) AS BIGINT),
    count(CASE WHEN {{ has_fraction("number_value") }} THEN 1 END) > 0,
    min(CASE WHEN lower_value IS NOT NULL THEN number_value END),
    max(lower_value)
FROM (
    SELECT *, lag(class_id) OVER ascending AS previous_class, lag(number_value, {{ outliers }}) OVER ascending AS lower_value
    FROM {{ ref("value_classes") }}
    WINDOW ascending AS (PARTITION BY attribute_id ORDER BY number_value NULLS FIRST, {{ by_code_point("text_value") }} NULLS FIRST)
) AS ordered
GROUP BY attribute_id
