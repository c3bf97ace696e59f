-- code_counts -> percentiles: for each code, the thousandths of the known values that lie below its middle. A
-- code outside the order takes the mean place and the median.
SELECT
    attribute_id,
    code,
    row_count,
    place IS NOT NULL AS ordered,
    CAST(coalesce(place, floor(place_total / known_rows + 0.5), 0) AS BIGINT) AS place,
    CAST(coalesce(floor((1000 * rows_up_to - 500 * known) / known_rows), 500) AS BIGINT) AS percentile
FROM (
    SELECT
        *,
        sum(known) OVER (PARTITION BY attribute_id ORDER BY code) AS rows_up_to,
        sum(known * place) OVER (PARTITION BY attribute_id) AS place_total,
        CAST(nullif(sum(known) OVER (PARTITION BY attribute_id), 0) AS {{ DOUBLE }}) AS known_rows
    FROM (SELECT *, CASE WHEN place IS NOT NULL THEN row_count END AS known FROM {{ ref("code_counts") }}) AS counted
) AS totalled
