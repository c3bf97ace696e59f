-- query_values, class_shares, attributes -> value_effects: what each of a query's values says by itself.
-- An attribute that the model gives no weight says nothing.
SELECT q.query_id, q.attribute_id, shares.class_id, shares.shift{% if weighted %} * attributes.weight{% endif %} AS effect
FROM {{ ref("query_values") }} AS q
JOIN {{ ref("class_shares") }} AS shares ON shares.attribute_id = q.attribute_id AND shares.code = q.code
JOIN {{ ref("attributes") }} ON attributes.attribute_id = q.attribute_id AND attributes.weight > 0
