-- cells, ordered -> classes: one row a class, with its label in the type that the target has.
SELECT
    ordered.class_id,
    {% if trimmed %}cells.class_value{% else %}cells.label{% endif %} AS label,
    ordered.label_text,
    ordered.number_value,
    ordered.row_count
FROM {{ ref("ordered") }}
JOIN {{ ref("cells") }} ON cells.row_number = ordered.first_row
