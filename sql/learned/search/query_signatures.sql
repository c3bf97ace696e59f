-- query_cells, signatures -> query_signatures: each query's signature and sketches: those of its codes
-- together.
SELECT c.query_id{% for word in carried + sketches %},
    bit_xor(s.{{ word }}) AS {{ word }}{% endfor %}

FROM {{ ref("query_cells") }} AS c
JOIN {{ ref("signatures") }} AS s ON s.attribute_id = c.attribute_id AND s.code = c.code
GROUP BY c.query_id
