-- value_effects, relation -> agreed_effects: a value counts as far as the highest correlated set shares it.
SELECT e.query_id, e.attribute_id, e.class_id, e.effect * agreeing.share AS effect
FROM {{ ref("value_effects") }} AS e
JOIN (
    SELECT DISTINCT query_id, attribute_id, CAST(s AS {{ DOUBLE }}) / CAST(support AS {{ DOUBLE }}) AS share
    FROM {{ ref("relation") }}
) AS agreeing ON agreeing.query_id = e.query_id AND agreeing.attribute_id = e.attribute_id
