-- patterns, members -> weighed_patterns: each pattern with the weight of its rows.
SELECT patterns.pattern_id, class_id, row_count, sums.row_weight
{%- for plane in layout.planes %}, {{ plane.name }}{% endfor %}
{%- for a in layout.attributes %}, c{{ a.id }}{% endfor %}

FROM {{ ref("patterns") }}
JOIN (
    SELECT pattern_id, sum(row_weight) AS row_weight FROM {{ ref("members") }} GROUP BY pattern_id
) AS sums ON sums.pattern_id = patterns.pattern_id
