-- all_patterns, old_links -> new_patterns: those that only added rows have.
SELECT * FROM {{ ref("all_patterns") }}
WHERE NOT EXISTS (SELECT 1 FROM {{ ref("old_links") }} WHERE old_links.pattern_id = all_patterns.pattern_id)
