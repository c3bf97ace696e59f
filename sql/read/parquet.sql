-- Parquet files -> parquet: their rows, with columns matched by name, and each row's file if partitions need it.
SELECT *, {% if files | length > 1 and files[0].partitions %}CAST(file_index AS BIGINT) + 1 AS sqlfce_file {% endif %}
FROM read_parquet([{{ files | map(attribute="pattern") | list }}], union_by_name = true, hive_partitioning = false)
