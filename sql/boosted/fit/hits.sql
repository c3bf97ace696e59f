-- out_of_fold -> hits: for each winning class, the weight of the rows that it gets right. A tie goes to the first.
SELECT winner, sum(CASE WHEN class_id = winner THEN weight ELSE 0 END)
FROM (
    SELECT class_id, weight, CASE best{% for c in classes %} WHEN m{{ c }} THEN {{ c }}{% endfor %} END AS winner
    FROM (SELECT *, greatest({% for c in classes %}m{{ c }}, {% endfor %}0) AS best FROM {{ ref("out_of_fold") }} {{ COMPUTED_ONCE }}) AS compared
) AS decided
GROUP BY winner
