SELECT NOT EXISTS (
    SELECT 1 FROM duckdb_tables() WHERE NOT temporary
    UNION ALL SELECT 1 FROM duckdb_views() WHERE NOT temporary AND NOT internal
    UNION ALL SELECT 1 FROM duckdb_schemas() WHERE NOT internal AND schema_name <> 'main'
    UNION ALL SELECT 1 FROM duckdb_sequences()
    UNION ALL SELECT 1 FROM duckdb_types() WHERE NOT internal
    UNION ALL SELECT 1 FROM duckdb_functions() WHERE NOT internal
)
