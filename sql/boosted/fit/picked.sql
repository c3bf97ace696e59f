-- beliefs -> picked: the rows that this round's conditions are chosen on, with their gradients g1 to gk
-- and curvature h. A row with a large error is always picked; one that its bag is sure of is picked by chance, and
-- then counts for those passed over. The gradient, truth minus belief, is projected on a few directions.
SELECT row_id, bag,
{% for direction in plan.directions.tolist() %}
    floor(counted * (CASE class_id{% for x in direction %} WHEN {{ loop.index }} THEN {{ x }}{% endfor %} END
        - {% call(c) sum_over(classes) %}{{ direction[c - 1] }} * p{{ c }}{% endcall %}) + {{ 0.5 }}) AS g{{ loop.index }},
{% endfor %}
    floor(counted * (1 - {% call(c) sum_over(classes) %}p{{ c }} * p{{ c }}{% endcall %}) + {{ 0.5 }}) AS h
FROM (
    SELECT *, weight / least(chance, 1) AS counted
    FROM (SELECT *, weight * ({{ 1 + least_error }} - own) * {{ plan.chance_an_error }} AS chance FROM {{ ref("beliefs") }}) AS weighed
    WHERE (((row_id * {{ bags }} + bag) * {{ plan.stride }} + {{ plan.start }}) & {{ lots - 1 }}) < chance * {{ lots }}
) AS drawn
