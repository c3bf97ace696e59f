{% from "encode/_columns.sql" import columns %}
-- credits, baselines -> contributions: what each attribute adds to each class's score.
-- The unit is a power of two, so the baseline and the contributions sum to the score exactly.
SELECT query_id, attribute_id, long_form.class_id,
    baseline / {{ unit | float }} AS baseline,
    CAST(baseline + sum(coalesce(effect, 0)) OVER (PARTITION BY query_id, long_form.class_id) AS {{ DOUBLE }}) / {{ unit }} AS score,
    coalesce(effect, 0) / {{ unit | float }} AS contribution
FROM (
    SELECT queries.query_id, attributes.attribute_id,
        {{ unpivot(classes | map(attribute="id") | list, columns(classes, "e"), "class_id", "effect") }}
    FROM {{ ref("queries") }}
    CROSS JOIN {{ ref("attributes") }}
    LEFT JOIN {{ ref("credits") }} ON credits.query_id = queries.query_id AND credits.attribute_id = attributes.attribute_id
) AS long_form
JOIN {{ ref("baselines") }} ON baselines.class_id = long_form.class_id
