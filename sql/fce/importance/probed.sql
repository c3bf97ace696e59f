{% from "encode/_planes.sql" import planes %}
-- members, patterns -> probed: a sample of the training rows, by their content, as patterns.
SELECT p.pattern_id, p.class_id, sampled.copies, {{ planes(layout, "p") }}
FROM (
    SELECT pattern_id, count(*) AS copies
    FROM (
        SELECT members.pattern_id
        FROM {{ ref("members") }} JOIN {{ ref("patterns") }} ON patterns.pattern_id = members.pattern_id
        ORDER BY {{ by_code_point("members.fingerprint") }}, patterns.class_id
        LIMIT {{ size }}
    ) AS first_rows
    GROUP BY pattern_id
) AS sampled
JOIN {{ ref("patterns") }} AS p ON p.pattern_id = sampled.pattern_id
