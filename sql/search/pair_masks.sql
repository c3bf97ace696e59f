{% from "encode/_planes.sql" import masks, planes %}
-- patterns -> for each pair in a scattered sample of them, the attributes on which the two differ.
{% set scattered %}(SELECT pattern_id, {{ planes(layout) }} FROM {{ ref("patterns") }} ORDER BY pattern_id * 40503 % 65537, pattern_id LIMIT {{ size }}){% endset %}
SELECT {{ masks(layout) }}
FROM {{ scattered }} AS q
JOIN {{ scattered }} AS p ON q.pattern_id < p.pattern_id
