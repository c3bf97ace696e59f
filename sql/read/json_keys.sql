-- In: json_shapes. Out: each key, in the order of first appearance, with the JSON types of its values.
-- A record that has no keys in json_shapes, or that repeats a key, gives the key NULL.
SELECT key, list(DISTINCT type), min(first_row)
FROM (
    SELECT
        unnest(CASE WHEN len(keys) = list_unique(keys) THEN keys ELSE [NULL] END) AS key,
        unnest(types) AS type,
        unnest(range(len(keys))) AS position,
        first_row
    FROM {{ ref("json_shapes") }}
)
GROUP BY key
ORDER BY min((first_row, position))
