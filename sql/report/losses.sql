-- scored, probes -> losses: for each swap, the mean and mean square of what it takes from the true class's
-- share of a probe's memberships.
{% set mean %}loss / {{ size }}{% endset %}
{% set mean_square %}loss * loss / {{ size }}{% endset %}
SELECT swap, {{ stable_sum(mean) }} AS mean, {{ stable_sum(mean_square) }} AS mean_square
FROM (
    SELECT swap, max(CASE WHEN swap = 0 THEN share END) OVER (PARTITION BY probe) - share AS loss
    FROM (
        SELECT p.probe, CAST((s.row_number - p.probe) / {{ size }} AS INTEGER) AS swap,
            coalesce(
                CASE p.class_id{% for c in classes %} WHEN {{ c.id }} THEN m{{ c.id }}{% endfor %} ELSE 0 END
                / NULLIF({% call(c) sum_over(classes) %}m{{ c.id }}{% endcall %}, 0),
                {{ 1 / classes | length }}
            ) AS share
        FROM {{ ref("scored") }} AS s
        JOIN {{ ref("probes") }} AS p ON p.probe = s.row_number % {{ size }}
    ) AS shares
) AS compared
WHERE swap > 0
GROUP BY swap
