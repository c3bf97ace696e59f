-- row_words, row_fields, granules -> row_granule_scores: the sum of the values of each row's granules, g1 to gC.
-- For so many classes that the values are not written into the statement.
-- Every granule is there. Under an inner join, DuckDB would first group the rows of both sides, at five times the cost.
{% set words %}{% for word in range(1, word_count + 1) %}w{{ word }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
SELECT row_number{% for c in classes %}, CAST(sum(value_{{ c.id }}) AS BIGINT) AS g{{ c.id }}{% endfor %}

FROM (
    SELECT row_number, granulation, depth, (bits >> CAST(shift AS INTEGER)) & mask AS granule
    FROM (SELECT row_number, {{ unpivot(range(1, word_count + 1) | list, words, "word", "bits") }} FROM {{ ref("row_words") }}) AS long_form
    JOIN {{ ref("row_fields") }} USING (word)
) AS unpacked
LEFT JOIN {{ ref("granules") }} USING (granulation, depth, granule)
GROUP BY row_number
