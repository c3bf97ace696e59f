-- The tables and views of one schema.
SELECT table_name, 'TABLE' FROM duckdb_tables()
WHERE database_name = {% if catalog %}{{ catalog }}{% else %}current_database(){% endif %}

  AND lower(schema_name) = lower({% if schema %}{{ schema }}{% else %}current_schema(){% endif %})
UNION ALL
SELECT view_name, 'VIEW' FROM duckdb_views()
WHERE NOT internal AND database_name = {% if catalog %}{{ catalog }}{% else %}current_database(){% endif %}

  AND lower(schema_name) = lower({% if schema %}{{ schema }}{% else %}current_schema(){% endif %})
