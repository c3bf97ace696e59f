-- source -> first_without_key: the number of the first row whose key is missing, or NULL.
SELECT min(sqlfce_row) FROM {{ ref("source") }} WHERE source.{{ name(key.name) }} IS NULL
