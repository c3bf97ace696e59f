-- In: pair_strengths. Out: each neighbour's vote, by the rule that scoring uses.
{% from "learned/_formulas.sql" import vote %}
SELECT turn, neighbour, correct, {{ vote("floor(below_best / 1000)") }} AS vote
FROM (
    SELECT *, max(strength) OVER (PARTITION BY turn) - strength AS below_best
    FROM {{ ref("pair_strengths") }}
) AS compared
