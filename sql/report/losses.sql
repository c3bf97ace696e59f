-- scored, probes -> losses: for each swap, the mean and mean square of what it adds to a probe's Brier score.
-- A squared error charges for overconfidence, where the true class's share alone would reward it.
{% set mean %}loss / {{ size }}{% endset %}
{% set mean_square %}loss * loss / {{ size }}{% endset %}
SELECT swap, {{ stable_sum(mean) }} AS mean, {{ stable_sum(mean_square) }} AS mean_square
FROM (
    SELECT swap, brier - max(CASE WHEN swap = 0 THEN brier END) OVER (PARTITION BY probe) AS loss
    FROM (
        SELECT probe, swap, coalesce(1 + squares / total / total - 2 * own / total, {{ 1 - 1 / classes | length }}) AS brier
        FROM (
            SELECT p.probe, CAST((s.row_number - p.probe) / {{ size }} AS INTEGER) AS swap,
                CASE p.class_id{% for c in classes %} WHEN {{ c.id }} THEN m{{ c.id }}{% endfor %} ELSE 0 END AS own,
                {% call(c) sum_over(classes) %}m{{ c.id }} * m{{ c.id }}{% endcall %} AS squares,
                NULLIF({% call(c) sum_over(classes) %}m{{ c.id }}{% endcall %}, 0) AS total
            FROM {{ ref("scored") }} AS s
            JOIN {{ ref("probes") }} AS p ON p.probe = s.row_number % {{ size }}
        ) AS sums
    ) AS errors
) AS compared
WHERE swap > 0
GROUP BY swap
