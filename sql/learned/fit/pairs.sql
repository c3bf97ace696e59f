-- In: neighbours, measured, query_odds.
-- Out: a row for each query and neighbour, with their gap on each scale and the query's odds for
-- the neighbour's class. A neighbour's strength is linear in these columns.
SELECT
    n.turn,
    n.neighbour,
    p.class_id,
    CASE WHEN p.class_id = q.class_id THEN 1 ELSE 0 END AS correct
{% for scale in scales %}
    {% if scale.is_mismatch %}
    , CASE WHEN q.{{ scale.column }} = p.{{ scale.column }} THEN 0e0 ELSE 1e0 END AS {{ scale.column }}
    {% else %}
    , abs(q.{{ scale.column }} - p.{{ scale.column }}) AS {{ scale.column }}
    {% endif %}
{% endfor %}
{% for j in attributes %}
    , coalesce(o.odds{{ j }}, 0) AS odds{{ j }}
{% endfor %}
FROM {{ ref("neighbours") }} AS n
JOIN {{ ref("measured") }} AS q ON q.turn = n.turn
JOIN {{ ref("measured") }} AS p ON p.turn = n.neighbour
LEFT JOIN {{ ref("query_odds") }} AS o ON o.turn = n.turn AND o.class_id = p.class_id
