-- terms, word_values, dealt -> spreads: how far one column's words move the scores of the sample from their means, in all.
SELECT sum(floor(weight / {{ coarser }} * {% call(c) sum_over(classes) %}abs(coalesce(x{{ c }}, 0) - {{ means[c - 1] }}){% endcall %}))
FROM {{ ref("dealt") }}
LEFT JOIN (
    SELECT row_id{% for c in classes %}, sum(factor * value_{{ c }}) AS x{{ c }}{% endfor %}

    FROM {{ ref("terms") }}
    JOIN {{ ref("word_values") }} ON word_values.word_id = terms.term_id AND word_values.column_id = {{ id }}
    GROUP BY row_id
) AS sums USING (row_id)
