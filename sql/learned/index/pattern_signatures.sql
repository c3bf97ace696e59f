-- pattern_cells, signatures -> pattern_signatures: each pattern's words, and its point. Patterns of one class
-- at distance 0 are one point, which is searched once.
SELECT *, min(pattern_id) OVER (PARTITION BY class_id, {{ carried }}) AS point_id
FROM (
    SELECT c.pattern_id, c.class_id, c.row_count{% for word in carried + sketches %},
        bit_xor(s.{{ word }}) AS {{ word }}{% endfor %}

    FROM {{ ref("pattern_cells") }} AS c
    JOIN {{ ref("signatures") }} AS s ON s.attribute_id = c.attribute_id AND s.code = c.code
    GROUP BY c.pattern_id, c.class_id, c.row_count
) AS combined
