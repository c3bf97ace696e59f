-- words, pattern_words -> shared_fields: the JDCN, for all the granulations of a word at once.
-- Adding ones to the low bits of a field carries into its top bit just if any of them differs.
SELECT query_id, pattern_id, row_count, {{ count }} - {% call(word) sum_over(range(1, word_count + 1)) %}
    CAST({{ bit_count("(((d" ~ word ~ " & " ~ low_bits ~ ") + " ~ low_bits ~ ") | d" ~ word ~ ") & " ~ top_bits) }} AS INTEGER)
{% endcall %} AS jdcn
FROM (
    SELECT q.query_id, p.pattern_id, p.row_count
{%- for word in range(1, word_count + 1) %}, {{ xor("q.w" ~ word, "p.w" ~ word) }} AS d{{ word }}{% endfor %}

    FROM {{ ref("words") }} AS q
    CROSS JOIN {{ ref("pattern_words") }} AS p
) AS differences
