-- calibrated -> answers: with the winner that the new memberships give.
SELECT *, CASE{% for c in classes %} WHEN m{{ c.id }} = best THEN {{ c.id }}{% endfor %} END AS winner
FROM {{ ref("calibrated") }}
