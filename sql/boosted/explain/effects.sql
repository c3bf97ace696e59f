{% from "encode/_columns.sql" import columns %}
-- credits -> effects: what each attribute adds to each class's score, against the average row.
SELECT query_id, attribute_id, class_id, credit / {{ unit | float }} AS effect
FROM (
    SELECT query_id, attribute_id, {{ unpivot(classes | map(attribute="id") | list, columns(classes, "e"), "class_id", "credit") }}
    FROM {{ ref("credits") }}
) AS long_form
