-- In: patterns. Out: (pattern_id, class_id, row_count, attribute_id, code), one row a cell.
SELECT pattern_id, class_id, row_count, {{ unpivot(attributes, columns, "attribute_id", "code") }}
FROM {{ ref("patterns") }}
