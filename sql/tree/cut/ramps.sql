-- best_cuts, tree_attributes -> ramps: two terms fitted to the node, "below" and "above". They cross at the cut,
-- halfway between two occupied cells, and blend over a reach (in cells) that is a share of the way to the nearer
-- side's mean. A cut with one class on each side stays crisp, since blending could only put rows wrong.
{% set ROUNDING = 1e-14 %}{# of the node's squared mass, from which above_squares is a remainder #}
SELECT slot, node_id, chosen.attribute, cut,
    CASE
        WHEN below * below - below_squares + above * above - above_squares <= {{ ROUNDING }} * (below + above) * (below + above) THEN 0
        ELSE a.softness * least(cut - below_codes / below, above_codes / above - cut)
    END AS reach
FROM (SELECT *, (code + next_code) * {{ 0.5 }} AS cut FROM {{ ref("best_cuts") }} WHERE tie_rank = 1) AS chosen
JOIN {{ ref("tree_attributes") }} AS a ON a.attribute = chosen.attribute
