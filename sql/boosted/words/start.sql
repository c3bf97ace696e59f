-- sample, held_beliefs -> start: the first beliefs of a model with text, which are what the words say.
-- Every bag takes them from the one that held the row out, so the granules see the words' errors on new rows.
SELECT row_id, bag, class_id,
    CASE WHEN fold = bag THEN 0 ELSE sample.weight END AS weight,
    CASE WHEN fold = bag THEN sample.weight ELSE 0 END AS held_weight,
    {% for c in classes %}p{{ c }}, {% endfor %}own
FROM {{ ref("sample") }}
JOIN {{ ref("held_beliefs") }} USING (row_id)
CROSS JOIN (VALUES {% for bag in range(bags) %}({{ bag }}){% if not loop.last %}, {% endif %}{% endfor %}) AS bags (bag)
