-- In: query_codes (query_id, c1..cn). Out: (query_id, attribute_id, code), one row a cell.
SELECT query_id, {{ unpivot(attributes, columns, "attribute_id", "code") }}
FROM {{ ref("query_codes") }}
