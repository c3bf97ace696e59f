-- patterns -> pattern_cells: a row for each cell of a pattern.
SELECT pattern_id, class_id, row_count, {{ unpivot(attributes, columns, "attribute_id", "code") }}
FROM {{ ref("patterns") }}
