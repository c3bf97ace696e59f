-- covered, scanned -> candidates: what the searches found, each with its number of mismatches.
{% for found in searches %}
SELECT *, {% call(word) sum_over(layout.words) %}CAST({{ bit_count(word.mask) }} AS INTEGER){% endcall %} AS distance FROM {{ found }}
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
