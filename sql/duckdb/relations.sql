-- The tables and views of one schema. Unqualified, that includes the connection's temporary ones;
-- a lone qualifier is a schema of this database, or an attached database.
SELECT name, kind
FROM (
    SELECT database_name, schema_name, table_name AS name, 'TABLE' AS kind FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, 'VIEW' FROM duckdb_views() WHERE NOT internal
)
{% if catalog %}
WHERE lower(database_name) = lower({{ catalog }}) AND lower(schema_name) = lower({{ schema }})
{% elif schema %}
WHERE (database_name = current_database() AND lower(schema_name) = lower({{ schema }}))
    OR (lower(database_name) = lower({{ schema }}) AND schema_name = 'main')
{% else %}
WHERE (database_name = current_database() AND schema_name = current_schema()) OR database_name = 'temp'
{% endif %}
