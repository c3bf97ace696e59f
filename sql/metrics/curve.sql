-- cuts -> curve: what selecting the rows at or above each threshold gives, from the highest down.
SELECT threshold,
    {% if is_weighted %}selected{% else %}CAST(selected AS BIGINT){% endif %} AS selected,
    hits / selected AS {{ name("precision") }},
    hits / NULLIF(all_hits, 0) AS recall,
    misses / NULLIF(all_misses, 0) AS false_positive_rate,
    hits / selected * (all_hits + all_misses) / NULLIF(all_hits, 0) AS lift,
    CAST({{ gain }} AS {{ DOUBLE }}) * hits - CAST({{ cost }} AS {{ DOUBLE }}) * selected AS profit
FROM {{ ref("cuts") }}
ORDER BY threshold DESC
