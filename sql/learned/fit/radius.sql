-- In: pairs. Out: the queries' total distance to a typical neighbour, and their number. It sizes the sketches.
SELECT sum(radius), count(*)
FROM (
    SELECT least(floor(sum(distance) / count(*)), min(distance) + {{ reach }}) AS radius
    FROM (
        SELECT turn, {% call(scale) sum_over(weights) %}{{ weights[scale] }} * {{ scale.column }}{% endcall %} AS distance
        FROM pairs
    ) AS measured_pairs
    GROUP BY turn
) AS radii
