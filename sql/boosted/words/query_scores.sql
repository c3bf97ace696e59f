{% from "boosted/words/_sums.sql" import joined_sums, word_score %}
-- granule_scores, cell_sums -> query_scores: each class's score from the granules, plus that from the words.
SELECT granule_scores.query_id
{%- for c in classes %},
    s{{ c.id }} + {{ word_score(c, ids, totals, bits) }} AS s{{ c.id }}
{%- endfor %}

FROM {{ ref("granule_scores") }}
{{ joined_sums(cell_sums, ids, "granule_scores", key) }}
