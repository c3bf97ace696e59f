{# What a row's texts add to a class's score: for each, the sum of its words' values, times its factor. #}
{% macro word_score(c, ids, totals, bits) %}
{% set total, lane = (c.id - 1) // (totals[0] | length) + 1, (c.id - 1) % (totals[0] | length) %}
{% for id in ids %}
coalesce(of{{ id }}.factor * (((of{{ id }}.sum{{ total }} >> {{ bits * lane }}) & {{ 2 ** bits - 1 }}) - {{ 2 ** (bits - 1) }}), 0){% if not loop.last %} + {% endif %}
{% endfor %}
{% endmacro %}

{% macro joined_sums(cell_sums, ids, table, key) %}
{% for id in ids %}
LEFT JOIN {{ cell_sums }} AS of{{ id }} ON of{{ id }}.{{ key }} = {{ table | safe }}.{{ key }}{% if ids | length > 1 %} AND of{{ id }}.attribute_id = {{ id }}{% endif %}

{% endfor %}
{% endmacro %}
