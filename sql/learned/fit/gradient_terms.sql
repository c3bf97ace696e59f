-- pair_votes -> gradient_terms: the derivative of ln(membership of the query's true class + floor) by each
-- neighbour's strength, in millionths. The floor keeps a hopeless query from dominating.
SELECT
    v.sample_id,
    v.neighbour,
    floor(1e6 * v.vote / t.votes * (v.correct - t.membership) / (t.membership + {{ floor }}) + 0.5) AS term
FROM {{ ref("pair_votes") }} AS v
JOIN (
    SELECT
        sample_id,
        CAST(sum(vote) AS {{ DOUBLE }}) AS votes,
        CAST(sum(vote * correct) AS {{ DOUBLE }}) / CAST(sum(vote) AS {{ DOUBLE }}) AS membership
    FROM {{ ref("pair_votes") }}
    GROUP BY sample_id
) AS t ON t.sample_id = v.sample_id
