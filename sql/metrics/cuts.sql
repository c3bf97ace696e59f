-- answers -> cuts: for each threshold on a membership, the rows at or above it and the hits among them.
-- Memberships that agree to 12 decimals are one level, and its lowest is the threshold.
SELECT threshold,
    sum(weight) OVER (ORDER BY threshold DESC) AS selected,
    sum(hits) OVER (ORDER BY threshold DESC) AS hits,
    sum(weight - hits) OVER (ORDER BY threshold DESC) AS misses,
    sum(squares) OVER (ORDER BY threshold DESC) AS squared_weights,
    sum(hits) OVER () AS all_hits,
    sum(weight - hits) OVER () AS all_misses
FROM (
    SELECT min(score) AS threshold, sum(weight) AS weight, sum(weight * weight) AS squares,
        sum(CASE WHEN is_hit THEN weight ELSE 0 END) AS hits
    FROM (
        SELECT {{ score }} AS score, class_id = {{ wanted }} AS is_hit, CAST({{ weight }} AS {{ DOUBLE }}) AS weight
        FROM {{ ref("answers") }}
        WHERE {{ weight }} > 0
    ) AS each_row
    GROUP BY floor(score * {{ 1e12 }} + {{ 0.5 }})
) AS levels
