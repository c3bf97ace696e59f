-- shares -> losses: for the rows of each true class, their weight, and the sums of what they got right and lost.
-- A share of 0 would make the log loss infinite, so it counts as the precision of a double.
SELECT part, sum(weight), sum(CASE WHEN winner = class_id THEN weight ELSE 0 END),
    sum(-weight * ln(greatest(true_share, {{ 2.0 ** -52 }}))),
    sum(weight * (squares - 2 * true_share + 1))
FROM (
    SELECT part, class_id, winner, weight,
        CASE class_id{% for c in classes %} WHEN {{ c.id }} THEN p{{ c.id }}{% endfor %} ELSE 0 END AS true_share,
        {% call(c) sum_over(classes) %}p{{ c.id }} * p{{ c.id }}{% endcall %} AS squares
    FROM {{ ref("shares") }}
) AS each_row
GROUP BY part, class_id
ORDER BY part, class_id
