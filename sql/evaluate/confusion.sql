-- answers -> confusion: the rows, and their weight, in each cell of each fold's confusion matrix.
SELECT fold, class_value, winner, count(*), {% if is_weighted %}sum(row_weight){% else %}count(*){% endif %}

FROM {{ ref("answers") }}
{% if is_weighted %}
WHERE row_weight > 0
{% endif %}
GROUP BY fold, class_value, winner
