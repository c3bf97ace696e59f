-- curve -> curve_points: a few hundred of its thresholds, evenly spread over the rows, and the stored one.
-- `score_sum` is for the calibration curve: the scores of the rows that a point adds, over all the rows.
{% set score_sum %}threshold * added / {{ rows }}{% endset %}
SELECT min(threshold) AS threshold, max(selected) AS selected, max(hits) AS hits, {{ stable_sum(score_sum) }} AS score_sum
FROM (
    SELECT threshold, selected, CAST(floor({{ name("precision") }} * selected + {{ 0.5 }}) AS BIGINT) AS hits,
        selected - lag(selected, 1, 0) OVER (ORDER BY threshold DESC) AS added
    FROM {{ ref("curve") }}
) AS thresholds
GROUP BY ceil(selected * {{ points | float }} / {{ rows }}), threshold >= {{ stored }}
