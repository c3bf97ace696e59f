-- a Parquet file -> parquet: its rows, with no columns from the names of its folders.
SELECT * FROM read_parquet({{ path }}, hive_partitioning = false)
