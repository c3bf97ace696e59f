-- cells, classes -> labelled: the training rows, which are those with a class.
SELECT cells.*, classes.class_id
FROM {{ ref("cells") }}
JOIN {{ ref("classes") }} ON cells.class_value = {% if is_text %}classes.label_text{% else %}classes.number_value{% endif %}
