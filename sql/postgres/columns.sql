-- The name, family and type of each column of a table. A domain counts as its base type.
SELECT a.attname,
    CASE
        WHEN base.typname IN ('int2', 'int4', 'int8') THEN 'integer'
        WHEN base.typname = 'float8' THEN 'double'
        WHEN base.typname = 'float4' THEN 'float'
        WHEN base.typname IN ('numeric', 'money') THEN 'decimal'
        WHEN base.typname = 'bool' THEN 'boolean'
        WHEN base.typname = 'date' THEN 'date'
        WHEN base.typname IN ('timestamp', 'timestamptz') THEN 'timestamp'
        WHEN base.typname IN ('time', 'timetz', 'interval') THEN 'time'
        WHEN base.typcategory IN ('S', 'E', 'I') OR base.typname IN ('uuid', 'char', 'macaddr') THEN 'text'
        ELSE 'other'
    END,
    CASE WHEN base.typcategory = 'E' THEN 'enum ' ELSE '' END || format_type(a.atttypid, a.atttypmod)
FROM pg_attribute AS a
CROSS JOIN LATERAL (
    WITH RECURSIVE types AS (
        SELECT typname, typcategory, typbasetype FROM pg_type WHERE oid = a.atttypid
        UNION ALL
        SELECT t.typname, t.typcategory, t.typbasetype FROM types JOIN pg_type AS t ON t.oid = types.typbasetype
    )
    SELECT * FROM types WHERE typbasetype = 0
) AS base
WHERE a.attrelid = CAST({{ table }} AS REGCLASS) AND a.attnum > 0 AND NOT a.attisdropped
ORDER BY a.attnum
