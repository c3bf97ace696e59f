-- In: pair_votes. Out: `pull`, the derivative of ln(membership of the query's true class + floor) by
-- the neighbour's strength, in millionths. The floor keeps a hopeless query from dominating.
SELECT
    v.turn,
    v.neighbour,
    floor(1e6 * v.vote / t.votes * (v.correct - t.membership) / (t.membership + {{ floor }}) + 0.5) AS pull
FROM {{ ref("pair_votes") }} AS v
JOIN (
    SELECT
        turn,
        CAST(sum(vote) AS {{ DOUBLE }}) AS votes,
        CAST(sum(vote * correct) AS {{ DOUBLE }}) / CAST(sum(vote) AS {{ DOUBLE }}) AS membership
    FROM {{ ref("pair_votes") }}
    GROUP BY turn
) AS t ON t.turn = v.turn
