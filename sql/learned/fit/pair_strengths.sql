-- pairs, biases -> pair_strengths: each neighbour's strength under the current weights.
SELECT
    p.sample_id,
    p.neighbour,
    p.correct,
    b.bias
    + {% call(j) sum_over(trust) %}{{ trust[j] }} * odds{{ j }}{% endcall %}

    - {% call(scale) sum_over(weights) %}{{ weights[scale] }} * {{ scale.column }}{% endcall %} AS strength
FROM {{ ref("pairs") }} AS p
JOIN {{ ref("biases") }} AS b ON b.class_id = p.class_id
