{% from "encode/_planes.sql" import planes %}
-- trial_rows, queries, decisions -> held_out: each trial's answer for each row that it held out.
SELECT trial, r.row_number, r.class_id, d.winner{% for c in classes %}, d.m{{ c.id }}{% endfor %}

FROM (SELECT * FROM {{ ref("trial_rows") }} WHERE is_held_out) AS r
JOIN {{ ref("queries") }} AS q USING (trial, {{ planes(layout) }})
JOIN {{ ref("decisions") }} AS d ON d.query_id = q.query_id
