-- sample -> beliefs: what each bag believes of each row's class, p1 to pC; at first, the prior.
-- A bag learns from every fold but its own, which it holds out. `own` is the belief in the true class.
SELECT row_id, bag, class_id,
    CASE WHEN fold = bag THEN 0 ELSE weight END AS weight,
    CASE WHEN fold = bag THEN weight ELSE 0 END AS held_weight,
    {% for share in prior %}{{ share }} AS p{{ loop.index }}, {% endfor %}

    CASE class_id{% for share in prior %} WHEN {{ loop.index }} THEN {{ share }}{% endfor %} END AS own
FROM {{ ref("sample") }}
CROSS JOIN (VALUES {% for bag in range(bags) %}({{ bag }}){% if not loop.last %}, {% endif %}{% endfor %}) AS bags (bag)
