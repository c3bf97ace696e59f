-- best_scores, tree_attributes, ramps -> best_splits: one split for each node. Ties go by the attribute's
-- name, never its place, then by the candidate.
SELECT w.node_id, w.attribute, w.candidate, {% if has_ramps %}r.cut, r.reach{% else %}{{ 0.0 }} AS cut, {{ 0.0 }} AS reach{% endif %}

FROM (
    SELECT l.*, row_number() OVER (PARTITION BY l.node_id ORDER BY a.name_rank, l.candidate) AS tie_rank
    FROM {{ ref("best_scores") }} AS l
    JOIN {{ ref("tree_attributes") }} AS a ON a.attribute = l.attribute
    WHERE l.entropy <= l.least_entropy + {{ TIE }}
) AS w
{% if has_ramps %}
LEFT JOIN {{ ref("ramps") }} AS r ON r.node_id = w.node_id AND r.attribute = w.attribute
{% endif %}
WHERE w.tie_rank = 1
