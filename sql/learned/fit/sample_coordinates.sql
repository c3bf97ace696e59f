-- sample_cells, coordinates -> sample_coordinates: a row for each sampled training row, a column for each
-- scale. They are whole numbers held as doubles, which add exactly and need no check for overflow.
SELECT
    s.sample_id,
    s.class_id
{% for scale in scales %}
    , CAST(max(CASE WHEN s.attribute_id = {{ scale.attribute_id }} THEN r.{{ scale.kind }} END) AS {{ DOUBLE }}) AS {{ scale.column }}
{% endfor %}
FROM {{ ref("sample_cells") }} AS s
JOIN {{ ref("coordinates") }} AS r ON r.attribute_id = s.attribute_id AND r.code = s.code
GROUP BY s.sample_id, s.class_id
