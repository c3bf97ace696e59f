-- A JSON file -> json_records: the values of its array, or those that follow one another, unparsed.
SELECT json AS record FROM read_json_objects({{ file.pattern }}, format = {{ "array" if is_array else "unstructured" }},
    maximum_object_size = {{ longest }}, compression = 'uncompressed', hive_partitioning = false)
