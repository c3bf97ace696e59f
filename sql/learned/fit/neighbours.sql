-- In: weighted. Out: (turn, neighbour) for the first rows of the sample: the nearest other row in
-- each of {{ groups }} random groups. These teach as well as the very nearest rows, and need no sort.
SELECT turn, neighbour
FROM (
    SELECT
        q.turn,
        -- The turn rides in the low digits of the distance, where it also breaks ties.
        CAST(min((
            {% call(i) sum_over(range(1, axes | length + 1)) %}abs(q.axis{{ i }} - p.axis{{ i }}){% endcall %}

            + {% call(scale) sum_over(mismatches) %}{{ weights[scale] | float }} * sign(abs(q.{{ scale.column }} - p.{{ scale.column }})){% endcall %}

        ) * {{ beyond_turns }} + p.turn) AS BIGINT) % {{ beyond_turns }} AS neighbour
    FROM (SELECT *, turn % {{ groups }} AS lot FROM {{ ref("weighted") }}) AS p
    CROSS JOIN (SELECT * FROM {{ ref("weighted") }} WHERE turn <= {{ query_rows }}) AS q
    GROUP BY q.turn, p.lot
) AS nearest
WHERE neighbour <> turn
