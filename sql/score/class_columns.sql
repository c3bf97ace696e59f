-- row_decisions -> class_columns: the lists of class_lists.sql as a column for each class.
SELECT row_number, n_missing, n_unseen, n_out_of_range, winner,
    coalesce({{ looked_up("class_ids", "memberships", "winner") }}, 0) AS membership,
{% for c in classes %}
    coalesce({{ looked_up("class_ids", "memberships", c.id) }}, 0) AS m{{ c.id }},
{% endfor %}
    jdcn, support, tied
FROM {{ ref("row_decisions") }}
