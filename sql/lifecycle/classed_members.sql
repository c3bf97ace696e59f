-- members, patterns -> classed_members: each training row with its class.
SELECT members.*, patterns.class_id
FROM {{ ref("members") }}
JOIN {{ ref("patterns") }} ON patterns.pattern_id = members.pattern_id
