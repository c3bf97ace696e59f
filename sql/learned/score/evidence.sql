-- shares, links -> evidence: the patterns that voted, with the share of the vote of each of their rows.
SELECT s.query_id, l.pattern_id, s.jdcn, s.support,
    s.share {% if weighted %}* p.row_weight / w.row_weight / p.row_count{% else %}/ s.row_count{% endif %} AS vote
FROM {{ ref("shares") }} AS s
JOIN {{ ref("links") }} AS l ON l.{{ voter }} = s.point_id
{% if weighted %}
JOIN {{ ref("voter_weights") }} AS w ON w.point_id = s.point_id
JOIN {{ ref("patterns") }} AS p ON p.pattern_id = l.pattern_id
{% endif %}
