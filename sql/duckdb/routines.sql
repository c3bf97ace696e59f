-- The macros of one schema, and whether sqlfce made each: only its own take this parameter.
SELECT function_name, bool_and(list_contains(parameters, 'sqlfce_source'))
FROM duckdb_functions()
WHERE NOT internal AND database_name = current_database()
  AND lower(schema_name) = lower({% if schema %}{{ schema }}{% else %}current_schema(){% endif %})
GROUP BY function_name
