-- shares, links -> evidence: the patterns that voted, with the share of the vote of each of their rows.
SELECT s.query_id, l.pattern_id, s.jdcn, s.support, s.share / s.row_count AS vote
FROM {{ ref("shares") }} AS s
JOIN {{ ref("links") }} AS l ON l.{{ voter }} = s.point_id
