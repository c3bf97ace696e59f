-- granule_scores, word_scores -> query_scores: the two added.
SELECT query_id{% for c in classes %}, s{{ c.id }} + coalesce(x{{ c.id }}, 0) AS s{{ c.id }}{% endfor %}

FROM {{ ref("granule_scores") }}
LEFT JOIN {{ word_scores }} USING (query_id)
