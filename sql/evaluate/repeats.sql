-- The answers of each repeat, with folds numbered on from one repeat to the next.
{% for table in tables %}
SELECT fold + {{ loop.index0 * fold_count }} AS fold, class_value, class_id, winner{% for c in classes %}, m{{ c.id }}{% endfor %} FROM {{ table }}
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
