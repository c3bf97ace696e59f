-- ordered, labels -> ordered_classes: the table `classes`.
SELECT ordered.class_id, labels.label, ordered.label_text, ordered.number_value, ordered.row_count
FROM {{ ref("ordered") }}
JOIN {{ ref("labels") }} ON {{ by_code_point("labels.label_text") }} = {{ by_code_point("ordered.label_text") }}
