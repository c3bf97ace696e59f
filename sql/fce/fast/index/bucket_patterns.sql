{% from "encode/_planes.sql" import planes %}
-- postings, patterns -> bucket_patterns: the patterns in the buckets that the queries chose.
SELECT postings.bucket, p.pattern_id, p.class_id, p.{{ copies }} AS row_count, {{ planes(layout, "p") }}
FROM {{ ref("postings") }}
JOIN {{ ref("patterns") }} AS p ON p.pattern_id = postings.pattern_id
WHERE postings.bucket IN (SELECT bucket FROM {{ chosen }})
