-- query_values, a method's effects, categories -> code_effects: each value's rows, and their summed effect on a class.
SELECT q.attribute_id, q.code, c.text_value, c.number_value, count(*) AS row_count,
    sum(floor(coalesce(e.effect, 0) * {{ 1e9 }} + {{ 0.5 }})) / {{ 1e9 }} AS effect
FROM {{ ref("query_values") }} AS q
LEFT JOIN {{ effects }} AS e ON e.query_id = q.query_id AND e.attribute_id = q.attribute_id AND e.class_id = {{ class_id }}
LEFT JOIN {{ ref("categories") }} AS c ON c.attribute_id = q.attribute_id AND c.code = q.code
WHERE q.attribute_id IN ({{ ids }})
GROUP BY q.attribute_id, q.code, c.text_value, c.number_value
