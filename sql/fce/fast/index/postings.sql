{% from "fce/fast/index/_keys.sql" import bucket with context %}
-- patterns, blocks -> postings: every pattern under its bucket in every block.
SELECT {{ bucket(layout, "patterns") }} AS bucket, patterns.pattern_id
FROM {{ ref("patterns") }}
CROSS JOIN {{ ref("blocks") }}
ORDER BY bucket
