-- training -> numbers: a row for each cell of a numeric attribute.
SELECT {{ unpivot(attributes, columns, "attribute_id", "number") }}
FROM {{ ref("training") }}
