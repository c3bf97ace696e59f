-- best_cuts -> ramps: two terms fitted to the node, "below" and "above". They cross at the cut, halfway
-- between two occupied cells, and blend over a reach (in cells) that is a share of the way to the nearer
-- side's mean. A cut with one class on each side stays crisp, since blending could only put rows wrong.
SELECT
    node_id,
    attribute,
    cut,
    CASE
        WHEN least(below_squares / below / below, above_squares / above / above) >= 1 - {{ TIE }} THEN 0
        ELSE softness * least(cut - below_codes / below, above_codes / above - cut)
    END AS reach
FROM (SELECT *, (code + next_code) * {{ 0.5 }} AS cut FROM {{ ref("best_cuts") }} WHERE tie_rank = 1) AS chosen
