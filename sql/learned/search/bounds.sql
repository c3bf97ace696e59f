{% from "learned/_formulas.sql" import distance %}
-- nearest_pivots, query_signatures, points -> bounds: a distance beyond which no point votes for the query.
-- Any {{ voters }} rows give one, and those of the pivots near the query give a tight one.
SELECT
    query_id,
    CAST(CASE
        WHEN count(*) = {{ voters }} THEN least(max(distance), min(distance) + {{ reach }})
        ELSE min(distance) + {{ reach }}
    END AS REAL) AS bound
FROM (
    SELECT query_id, distance, row_number() OVER (PARTITION BY query_id ORDER BY distance) AS closeness
    FROM (
        SELECT q.query_id, {{ distance(signature, compared) }} AS distance
        FROM {{ ref("nearest_pivots") }} AS h
        JOIN {{ ref("query_signatures") }} AS q ON q.query_id = h.query_id
        JOIN {{ ref("points") }} AS p ON p.pivot_id = h.pivot_id
    ) AS probed
) AS ranked
WHERE closeness <= {{ voters }}
GROUP BY query_id
