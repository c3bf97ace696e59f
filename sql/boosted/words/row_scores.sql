-- totals or row_words, word_scores -> row_scores: each class's score from the granules, plus that from the words.
SELECT answered.*
{%- for c in classes %},
{% if lanes is none %}
    prior.value_{{ c.id }} + {% if has_granules %}g{{ c.id }} + {% endif %}
{%- elif not loop.first %}
{% set lane = lanes[loop.index0 - 1] %}
    ((t{{ lane.total }} >> {{ lane.shift }}) & {{ lane.mask }}) + {{ lane.offset }} +
{%- endif %} coalesce(x{{ c.id }}, 0) AS s{{ c.id }}
{%- endfor %}

FROM {{ ref("row_words" if lanes is none else "totals") }} AS answered
{% if has_granules %}
JOIN {{ ref("row_granule_scores") }} USING (row_number)
{% endif %}
LEFT JOIN {{ word_scores }} USING (row_number)
{% if lanes is none %}
CROSS JOIN (SELECT * FROM {{ ref("granules") }} WHERE granulation = 0) AS prior
{% endif %}
{{ COMPUTED_ONCE }}
