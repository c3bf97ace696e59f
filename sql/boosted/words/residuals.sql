-- terms, bag_values, dealt -> residuals: for each bag and each row that it learns from, the log loss, and for each
-- class the belief less the truth, r1 to rC. They are weighted, and whole, so that their sums are exact.
SELECT row_id, bag,
    floor(weight * ln(total / CASE class_id{% for c in classes %} WHEN {{ c }} THEN e{{ c }}{% endfor %} END) + {{ 0.5 }}) AS loss
{%- for c in classes %},
    floor(weight * (e{{ c }} / total - CAST(class_id = {{ c }} AS INTEGER)) + {{ 0.5 }}) AS r{{ c }}
{%- endfor %}

FROM (
    SELECT odds.*, class_id, weight / {{ coarser }} AS weight, {% call(c) sum_over(classes) %}e{{ c }}{% endcall %} AS total
    FROM (
        SELECT row_id, bag
{%- for c in classes %},
            exp(least(greatest(sum(factor * w{{ c }}), {{ -200.0 }}), {{ 200.0 }})) AS e{{ c }}
{%- endfor %}

        FROM {{ ref("terms") }}
        JOIN {{ ref("bag_values") }} USING (term_id)
        WHERE bag <> fold
        GROUP BY row_id, bag
    ) AS odds
    JOIN {{ ref("dealt") }} USING (row_id)
    {{ COMPUTED_ONCE }}
) AS totalled
