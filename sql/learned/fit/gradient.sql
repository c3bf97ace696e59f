-- pairs, gradient_terms -> gradient: a row a class; summed over the rows, the gradient of the leave-one-out
-- log likelihood. Every term is a whole number, so the sums are exact.
SELECT
    p.class_id,
    sum(g.term) AS term,
    sum(abs(g.term)) AS activity
{% for scale in scales %}
    , sum(g.term * p.{{ scale.column }})
{% endfor %}
{% for j in attributes %}
    , sum(g.term * p.odds{{ j }})
{% endfor %}
FROM {{ ref("pairs") }} AS p
JOIN {{ ref("gradient_terms") }} AS g ON g.sample_id = p.sample_id AND g.neighbour = p.neighbour
GROUP BY p.class_id
