-- candidates, word_values -> vocabulary: the table that a model keeps.
SELECT attribute_id, word, row_count, share, mass{% for c in classes %}, value_{{ c }}{% endfor %}

FROM {{ ref("candidates") }}
JOIN {{ ref("word_values") }} USING (word_id)
ORDER BY word_id
