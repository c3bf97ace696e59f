-- Those of some tables that no longer exist.
SELECT seen FROM unnest(ARRAY[{{ oids }}]) AS seen
WHERE NOT EXISTS (SELECT 1 FROM pg_class WHERE oid = CAST(seen AS OID))
