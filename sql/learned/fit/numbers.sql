-- In: training (v1..vn). Out: (attribute_id, number), one row for each cell of a numeric attribute.
SELECT {{ unpivot(attributes, columns, "attribute_id", "number") }}
FROM {{ ref("training") }}
