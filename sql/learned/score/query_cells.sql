-- query_codes -> query_cells: a row for each cell of a query.
SELECT query_id, {{ unpivot(attributes, columns, "attribute_id", "code") }}
FROM {{ ref("query_codes") }}
