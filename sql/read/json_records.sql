-- The records of a JSON array or of a JSON Lines file, unparsed.
SELECT json AS record FROM read_json_objects(
    {{ path }}, format = {{ layout }}, maximum_object_size = {{ line_bytes }},
    compression = 'uncompressed', hive_partitioning = false
)
