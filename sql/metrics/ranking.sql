{% from "metrics/_tenths.sql" import in_tenth %}
-- running -> ranking: for each class, how well its score orders the rows and how true it is as a probability.
-- roc_auc is the chance that a row of the class scores above a row of another; a tie counts half.
SELECT part, scored_class,
    sum((weight - inside) * (inside_so_far - inside / 2)) / NULLIF(sum(inside) * sum(weight - inside), 0) AS roc_auc,
    sum(inside * inside_so_far / weight_so_far) / NULLIF(sum(inside), 0) AS pr_auc,
    10 * sum({{ in_tenth(0) }} * inside / weight) / NULLIF(sum(inside), 0) AS top_decile_lift,
    {% call(n) sum_over(range(10)) %}abs(sum({{ in_tenth(n) }} * (inside / weight - score))){% endcall %} / sum(weight) AS calibration_error
FROM {{ ref("running") }}
GROUP BY part, scored_class
