-- The functions of one schema, and whether sqlfce made each: only its own take this parameter.
SELECT p.proname, bool_and(coalesce(p.proargnames[1] = 'sqlfce_source', FALSE))
FROM pg_proc AS p
JOIN pg_namespace AS n ON n.oid = p.pronamespace
WHERE n.nspname = {{ schema }}
GROUP BY p.proname
