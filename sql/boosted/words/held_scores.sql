-- terms, bag_values, dealt -> held_scores: each row's scores from the bag that held it out.
SELECT sums.*, class_id, weight
FROM (
    SELECT row_id{% for c in classes %}, sum(factor * w{{ c }}) AS s{{ c }}{% endfor %}

    FROM {{ ref("terms") }}
    JOIN {{ ref("bag_values") }} USING (term_id)
    WHERE bag = fold
    GROUP BY row_id
) AS sums
JOIN {{ ref("dealt") }} USING (row_id)
