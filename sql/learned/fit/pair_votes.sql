{% from "learned/_formulas.sql" import vote %}
-- pair_strengths -> pair_votes: each neighbour's vote, by the rule that scoring uses.
SELECT sample_id, neighbour, correct, {{ vote("floor(below_best / 1000)") }} AS vote
FROM (
    SELECT *, max(strength) OVER (PARTITION BY sample_id) - strength AS below_best
    FROM {{ ref("pair_strengths") }}
) AS compared
