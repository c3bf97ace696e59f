-- The number of rows in each file.
SELECT file_name, num_rows FROM parquet_file_metadata([{{ paths }}])
