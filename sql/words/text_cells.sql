-- codes -> text_cells: a row for each cell of free text.
{% if ids | length == 1 %}
SELECT {{ key }}, {{ ids[0] }} AS attribute_id, text{{ ids[0] }} AS cell
{% else %}
{% set cells %}{% for id in ids %}text{{ id }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
SELECT {{ key }}, {{ unpivot(ids, cells, "attribute_id", "cell") }}
{% endif %}
FROM {{ table }}
