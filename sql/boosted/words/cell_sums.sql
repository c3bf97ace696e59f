{% from "boosted/words/_factor.sql" import factor %}
-- found, vocabulary -> cell_sums: each text's factor, and the sums of the values of its known words.
-- Several classes are summed side by side in one integer, each in a lane that begins halfway up.
SELECT {{ key }}, attribute_id, {{ factor("sum(mass)", scale) }} AS factor
{%- for total in totals %},
    CAST(sum(packed{{ loop.index }}) AS BIGINT) + {{ middles }} AS sum{{ loop.index }}
{%- endfor %}

FROM {{ found }}
JOIN (
    SELECT attribute_id, word, mass
{%- for total in totals %},
        {% for c in total %}CAST(value_{{ c.id }} AS BIGINT) * {{ 2 ** (bits * loop.index0) }}{% if not loop.last %} + {% endif %}{% endfor %} AS packed{{ loop.index }}
{%- endfor %}

    FROM {{ ref("vocabulary") }}
) AS known USING (attribute_id, word)
GROUP BY {{ key }}, attribute_id
