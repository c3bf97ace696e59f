-- answers -> doubts: how much of each row's out-of-fold membership goes to classes other than its label.
SELECT row_number, class_id, winner,
    floor((1 - coalesce(own / NULLIF(total, 0), {{ 1 / classes | length }})) * {{ 1e12 }} + {{ 0.5 }}) / {{ 1e12 }} AS doubt
FROM (
    SELECT row_number, class_id, winner,
        CASE class_id{% for c in classes %} WHEN {{ c.id }} THEN m{{ c.id }}{% endfor %} END AS own,
        {% call(c) sum_over(classes) %}m{{ c.id }}{% endcall %} AS total
    FROM {{ ref("answers") }}
) AS summed
