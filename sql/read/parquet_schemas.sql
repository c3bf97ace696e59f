-- Each file's schema tree, depth first.
SELECT file_name, name, type, coalesce(num_children, 0) FROM parquet_schema([{{ paths }}])
