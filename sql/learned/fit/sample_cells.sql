-- In: sample (turn, class_id, c1..cn). Out: (turn, class_id, attribute_id, code), one row a cell.
SELECT turn, class_id, {{ unpivot(attributes, columns, "attribute_id", "code") }}
FROM {{ ref("sample") }}
