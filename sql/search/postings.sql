{% from "search/_keys.sql" import bucket with context %}
-- patterns, blocks -> postings: every pattern under its bucket in every block.
SELECT {{ bucket(layout, "patterns") }} AS bucket, patterns.pattern_id
FROM patterns
CROSS JOIN blocks
ORDER BY bucket
