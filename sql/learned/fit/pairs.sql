-- neighbours, sample_coordinates, query_odds -> pairs: a row for each query and neighbour, with their gap on
-- each scale and the query's odds for the neighbour's class. A neighbour's strength is linear in these
-- columns.
SELECT
    n.sample_id,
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
JOIN {{ ref("sample_coordinates") }} AS q ON q.sample_id = n.sample_id
JOIN {{ ref("sample_coordinates") }} AS p ON p.sample_id = n.neighbour
LEFT JOIN {{ ref("query_odds") }} AS o ON o.sample_id = n.sample_id AND o.class_id = p.class_id
