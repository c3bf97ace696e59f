{% from "learned/_formulas.sql" import differing_bits %}
-- query_sketches, point_sketches -> candidates: the pairs that the sketches cannot rule out. The tighter a
-- query's bound, the shorter the sketch that will do.
{% for sketch, least, most in tiers %}
SELECT q.query_id, q.bound, p.point_id
FROM {{ ref("query_sketches") }} AS q
CROSS JOIN {{ ref("point_sketches") }} AS p
WHERE q.bound >= {{ least }}{% if most %} AND q.bound <= {{ most }}{% endif %}

    AND {{ differing_bits(sketch) }} <= q.bound
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
