{% from "encode/_planes.sql" import planes %}
-- queries, patterns -> exact: the patterns equal to a query on every attribute. Nothing beats them.
SELECT q.query_id, p.pattern_id, p.class_id, p.{{ copies }} AS row_count
FROM {{ ref("queries") }} AS q
JOIN {{ ref("patterns") }} AS p USING ({{ planes(layout) }})
