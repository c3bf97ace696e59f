-- In: pairs, pulls. Out: a row a class; summed over the rows, the gradient of the leave-one-out
-- log likelihood. Every term is a whole number, so the sums are exact.
SELECT
    p.class_id,
    sum(g.pull) AS pull,
    sum(abs(g.pull)) AS activity
{% for scale in scales %}
    , sum(g.pull * p.{{ scale.column }})
{% endfor %}
{% for j in attributes %}
    , sum(g.pull * p.odds{{ j }})
{% endfor %}
FROM {{ ref("pairs") }} AS p
JOIN {{ ref("pulls") }} AS g ON g.turn = p.turn AND g.neighbour = p.neighbour
GROUP BY p.class_id
