-- positions, bits -> signatures: each code's bits in words of {{ WORD_BITS }}: in full (its signature), and
-- folded by XOR into fewer words (sketches). Folding can cancel a difference but never make one, so two
-- sketches differ in no more bits than the distance. A mismatch among many categories would fill too many
-- words, so its bits lie beyond the signature, and the code itself is carried in their place.
SELECT
    p.attribute_id,
    p.code
{% for word in signature %}
    , bit_xor(CASE WHEN b.word = {{ loop.index0 }} THEN b.mask ELSE 0 END) AS {{ word }}
{% endfor %}
{% for j in compared_attributes %}
    , CASE WHEN p.attribute_id = {{ j }} THEN p.code ELSE 0 END AS k{{ loop.index0 }}
{% endfor %}
{% for size, words in sizes.items() %}
    {% for word in words %}
    , bit_xor(CASE WHEN b.bit % {{ size }} = {{ loop.index0 }} THEN b.mask{{ size }} ELSE 0 END) AS {{ word }}
    {% endfor %}
{% endfor %}
FROM {{ ref("positions") }} AS p
LEFT JOIN (
    SELECT
        *,
        floor(bit / {{ WORD_BITS | float }}) AS word,
        CAST(1 AS BIGINT) << CAST(bit % {{ WORD_BITS }} AS INTEGER) AS mask
        -- Each lap over a sketch takes another stride, or whole runs of bits would cancel together.
    {% for size in sizes %}
        , CAST(1 AS BIGINT) << CAST(
            bit * (1 + CAST(floor(bit / {{ WORD_BITS | float * size }}) AS BIGINT) * {{ STRIDE }} % {{ WORD_BITS - 1 }}) % {{ WORD_BITS }} AS INTEGER
        ) AS mask{{ size }}
    {% endfor %}
    FROM {{ ref("bits") }}
) AS b ON b.attribute_id = p.attribute_id AND b.code = p.code
GROUP BY p.attribute_id, p.code
