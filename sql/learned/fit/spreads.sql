-- coordinates, information -> spreads: a row an attribute, with the sums from which each scale's spread over
-- the training rows follows. All are whole numbers, so no order of addition changes them.
SELECT
    r.attribute_id,
    max(i.information) AS information,
    sum(r.row_count) AS all_rows,
    count(CASE WHEN r.row_count > 0 THEN 1 END) AS codes,
    sum(r.row_count * r.row_count) AS equal_pairs
{% for scale in scales %}
    , sum(r.row_count * r.{{ scale }}), sum(r.row_count * r.{{ scale }} * r.{{ scale }}),
        max(r.{{ scale }}) - min(r.{{ scale }})
{% endfor %}
FROM {{ ref("coordinates") }} AS r
JOIN {{ ref("information") }} AS i ON i.attribute_id = r.attribute_id
GROUP BY r.attribute_id
