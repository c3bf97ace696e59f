-- pattern_signatures -> links: the point of each pattern, which leads from a voter back to its training rows.
SELECT pattern_id, point_id
FROM {{ ref("pattern_signatures") }}
