{% from "encode/_planes.sql" import masks, scattered %}
-- patterns -> pair_masks: for each pair in a scattered sample of them, the attributes on which the two differ.
SELECT {{ masks(layout) }}
FROM {{ scattered(layout, ref("patterns"), size) }} AS q
JOIN {{ scattered(layout, ref("patterns"), size) }} AS p ON q.pattern_id < p.pattern_id
