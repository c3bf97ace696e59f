-- out_of_fold -> hits: the weight of the rows whose true class wins. A tie goes to the first class.
SELECT sum(CASE WHEN class_id = CASE{% for c in classes %} WHEN m{{ c }} = best THEN {{ c }}{% endfor %} END THEN weight ELSE 0 END)
FROM (SELECT *, greatest({% for c in classes %}m{{ c }}, {% endfor %}0) AS best FROM {{ ref("out_of_fold") }} {{ COMPUTED_ONCE }}) AS compared
