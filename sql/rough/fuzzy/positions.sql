-- training -> positions: a fuzzy attribute's value as a place among its terms, whose centres lie at
-- 1, 2, 3 and so on, in fixed point. Beyond the outer centres a value belongs to the outer term alone.
-- Missing is a crisp term at 0. Halving keeps the difference of two huge values finite.
SELECT training.*
{%- for id, points in centres.items() %},
    CAST(CASE WHEN v{{ id }} IS NULL THEN 0
{% for high in points %}
    {% if loop.first %}
        WHEN v{{ id }} <= {{ high }} THEN {{ ONE }}
    {% else %}
        WHEN v{{ id }} < {{ high }} THEN floor(({{ loop.index0 }} + (v{{ id }} / 2 - {{ loop.previtem / 2 }}) / {{ high / 2 - loop.previtem / 2 }}) * {{ ONE }} + 5e-1)
    {% endif %}
{% endfor %}
        ELSE {{ ONE * (points | length or 1) }} END AS BIGINT) AS position{{ id }}
{%- endfor %}

FROM {{ ref("training") }}
