-- In: signed. Out: (pattern_id, point_id), which leads from a voter back to its training rows.
SELECT pattern_id, point_id
FROM {{ ref("signed") }}
