-- doubts, classes, training -> suspects: the rows from the most doubtful label down.
SELECT doubts.row_number,{% if id_column is not none %} training.training_row AS {{ name(id_column) }},{% endif %}

    labelled.label AS {{ name("class") }}, won.label AS suggested, doubts.doubt
FROM {{ ref("doubts") }}
JOIN {{ ref("classes") }} AS labelled ON labelled.class_id = doubts.class_id
JOIN {{ ref("classes") }} AS won ON won.class_id = doubts.winner
{% if id_column is not none %}
JOIN {{ ref("training") }} ON training.row_number = doubts.row_number
{% endif %}
ORDER BY doubts.doubt DESC, doubts.row_number
