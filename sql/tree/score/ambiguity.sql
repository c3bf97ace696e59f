-- ranked_classes -> scores: the least classification ambiguity is best, after Yuan and Shaw. A term's
-- ambiguity is Σ (π_i − π_i+1) · ln i, which is Σ π_i · (ln i − ln (i − 1)) from the second class on.
SELECT
    node_id, attribute, candidate,
    -sum(term_mass * possibility * ln(class_rank * {{ 1.0 }} / greatest(class_rank - 1, 1))) / sum(mass) AS score
FROM {{ ref("ranked_classes") }}
GROUP BY node_id, attribute, candidate
