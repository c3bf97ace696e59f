-- terms, term_values, dealt -> residuals: for some bags side by side, each row's log loss, and for each class its
-- belief less the truth. They are weighted, 0 in the fold that a bag holds out, and whole, so that sums are exact.
SELECT row_id
{%- for b in bags %},
    floor(weight{{ b }} * ln(total{{ b }} / CASE class_id{% for c in classes %} WHEN {{ c }} THEN e{{ b }}_{{ c }}{% endfor %} END) + {{ 0.5 }}) AS loss{{ b }}
{%- for c in classes %},
    floor(weight{{ b }} * (e{{ b }}_{{ c }} / total{{ b }} - CAST(class_id = {{ c }} AS INTEGER)) + {{ 0.5 }}) AS r{{ b }}_{{ c }}
{%- endfor %}
{%- endfor %}

FROM (
    SELECT odds.*, class_id
{%- for b in bags %},
        CASE WHEN fold = {{ b }} THEN 0 ELSE weight / {{ coarser }} END AS weight{{ b }},
        {% call(c) sum_over(classes) %}e{{ b }}_{{ c }}{% endcall %} AS total{{ b }}
{%- endfor %}

    FROM (
        SELECT row_id
{%- for b in bags %}{% for c in classes %},
            exp(least(greatest(sum(factor * w{{ b }}_{{ c }}) * {{ 1 / unit }}, -200), 200)) AS e{{ b }}_{{ c }}
{%- endfor %}{% endfor %}

        FROM {{ ref("terms") }}
        JOIN {{ ref("term_values") }} USING (term_id)
        GROUP BY row_id
    ) AS odds
    JOIN {{ ref("dealt") }} USING (row_id)
    {{ COMPUTED_ONCE }}
) AS totalled
