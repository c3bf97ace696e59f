-- granules -> leaves: the granules that all of a granulation's conditions define, in order.
SELECT granulation{% for c in classes %}, value_{{ c.id }}{% endfor %}

FROM {{ ref("granules") }}
JOIN (SELECT granulation, max(depth) AS depth FROM {{ ref("granules") }} GROUP BY granulation) AS deepest USING (granulation, depth)
ORDER BY granulation, granule
