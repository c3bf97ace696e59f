{% from "boosted/words/_factor.sql" import factor %}
-- found, vocabulary -> cell_scores: what each text adds to each class's score, x1 to xC:
-- the sum of the values of its known words, times its factor.
SELECT {{ key }}, attribute_id{% for c in classes %}, factor * sum{{ c.id }} AS x{{ c.id }}{% endfor %}

FROM (
    SELECT {{ key }}, attribute_id, {{ factor("sum(mass)", scale) }} AS factor
{%- for c in classes %}, CAST(sum(value_{{ c.id }}) AS BIGINT) AS sum{{ c.id }}{% endfor %}

    FROM {{ found }}
    JOIN {{ ref("vocabulary") }} USING (attribute_id, word)
    GROUP BY {{ key }}, attribute_id
) AS sums
