-- The rows of Parquet files, whose columns are matched by name.
SELECT *{% if indexed %}, CAST(file_index AS BIGINT) + 1 AS sqlfce_file{% endif %}

FROM read_parquet([{{ paths }}], union_by_name = true, hive_partitioning = false)
