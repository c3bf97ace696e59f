-- In: bounded, points. Out: the pairs that the sketches cannot rule out.
{% from "learned/_formulas.sql" import differing_bits %}
SELECT q.query_id, q.bound, p.point_id
FROM bounded AS q
CROSS JOIN points AS p
WHERE {{ differing_bits(sketch) }} <= q.bound
