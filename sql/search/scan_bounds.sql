{% from "encode/_planes.sql" import distance, planes %}
-- The queries to scan for, each with its fewest mismatches among a few scattered patterns.
-- Filtering pairs by this bound costs far less than ranking them all.
SELECT q.query_id, {% if in_trials %}q.trial, {% endif %}{{ planes(layout, "q") }}, glance.bound
FROM {{ queries }} AS q
JOIN (
    SELECT q.query_id, min({{ distance(layout) }}) AS bound
    FROM {{ queries }} AS q
{% if in_trials %}
    JOIN (
        SELECT *, row_number() OVER (PARTITION BY trial ORDER BY pattern_id * 40503 % 65537) AS place FROM {{ ref("patterns") }}
    ) AS p ON p.trial = q.trial AND p.place <= {{ size }}
{% else %}
    CROSS JOIN (SELECT {{ planes(layout) }} FROM {{ ref("patterns") }} ORDER BY pattern_id * 40503 % 65537, pattern_id LIMIT {{ size }}) AS p
{% endif %}
    GROUP BY q.query_id
) AS glance ON glance.query_id = q.query_id
