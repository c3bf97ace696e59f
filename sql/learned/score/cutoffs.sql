-- distances -> cutoffs: how far each query's voters extend: to its {{ voters }} nearest training rows, ties
-- included, but no more than {{ reach }} points beyond the nearest.
SELECT query_id, least(max(distance), min(distance) + {{ reach }}) AS cutoff
FROM (
    SELECT
        query_id,
        distance,
        sum(row_count) OVER (PARTITION BY query_id ORDER BY distance ROWS UNBOUNDED PRECEDING) - row_count AS nearer_rows
    FROM (
        SELECT query_id, distance, CAST(sum(row_count) AS BIGINT) AS row_count
        FROM {{ ref("distances") }}
        GROUP BY query_id, distance
    ) AS rings
) AS counted
WHERE nearer_rows < {{ voters }}
GROUP BY query_id
