-- The scratch tables and views that a failed run had committed.
SELECT relname, CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END
FROM pg_class
WHERE relnamespace = pg_my_temp_schema() AND relkind IN ('r', 'v') AND starts_with(relname, {{ prefix }})
