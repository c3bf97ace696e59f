-- patterns, left_members -> left_patterns: those that still have a training row, with their old codes.
SELECT patterns.pattern_id, patterns.class_id, sizes.row_count
{%- for a in attributes %}, patterns.c{{ a.id }}{% endfor %}

FROM {{ ref("patterns") }}
JOIN (
    SELECT pattern_id, count(*) AS row_count FROM {{ ref("left_members") }} GROUP BY pattern_id
) AS sizes ON sizes.pattern_id = patterns.pattern_id
