-- json_records -> json_keys: each key, in the order of first appearance, with the JSON types of its values.
-- A record that is no object, is too long or repeats a key gives the key NULL.
SELECT key, list(DISTINCT type), min(first_row)
FROM (
    SELECT unnest(CASE WHEN len(keys) = list_unique(keys) THEN keys ELSE [NULL] END) AS key,
        unnest(types) AS type, unnest(range(len(keys))) AS position, first_row
    FROM (
        SELECT CASE WHEN json_type(record) = 'OBJECT' AND strlen(record) <= {{ longest }} THEN json_keys(record) END AS keys,
            json_type(record, '$.*') AS types, min(sqlfce_row) AS first_row
        FROM (SELECT {{ ROW_NUMBER }} AS sqlfce_row, record FROM {{ ref("json_records") }}) GROUP BY 1, 2
    )
) GROUP BY key ORDER BY min((first_row, position))
