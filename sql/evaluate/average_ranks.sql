-- cells -> average_ranks: each method's mean score and rank over the data sets, and its empty cells.
-- The best has rank 1, and tied methods share the mean of their ranks.
{% set scores %}{% for n in methods %}v{{ n }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
SELECT method, avg(score), CAST(sum(2 * first_rank + tied - 1) AS BIGINT) AS doubled_ranks, count(*), count(score)
FROM (
    SELECT method, score,
        rank() OVER (PARTITION BY row_number ORDER BY score {% if lower_is_better %}ASC{% else %}DESC{% endif %}) AS first_rank,
        count(*) OVER (PARTITION BY row_number, score) AS tied
    FROM (SELECT row_number, {{ unpivot(methods, scores, "method", "score") }} FROM {{ ref("cells") }}) AS scores
) AS ranked
GROUP BY method
ORDER BY method
