-- answers -> repeats: the answers of every repeat, with folds numbered on from one repeat to the next.
{% for table in tables %}
SELECT fold + {{ loop.index0 * fold_count }} AS fold, class_value, class_id, winner{% for c in classes %}, m{{ c.id }}{% endfor %}{% if is_weighted %}, row_weight{% endif %} FROM {{ table }}
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
