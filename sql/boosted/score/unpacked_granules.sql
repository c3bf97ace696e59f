-- words, fields -> unpacked_granules: each row's granule in every granulation.
{% set words %}{% for word in range(1, word_count + 1) %}w{{ word }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
SELECT query_id, fields.granulation, fields.depth, (bits >> CAST(fields.shift AS INTEGER)) & fields.mask AS granule
FROM (SELECT query_id, {{ unpivot(range(1, word_count + 1) | list, words, "word", "bits") }} FROM {{ ref("words") }}) AS long_form
JOIN {{ ref("fields") }} ON fields.word = long_form.word
