SELECT path IS NOT NULL FROM duckdb_databases() WHERE database_name = current_database()
