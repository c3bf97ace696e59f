{% from "encode/_planes.sql" import planes %}
-- batch, queries -> row_queries: the query that answers each row.
SELECT batch.row_number, queries.query_id, batch.n_missing, batch.n_unseen, batch.n_out_of_range
FROM {{ ref("batch") }}
JOIN {{ ref("queries") }} USING ({{ planes(layout) }}{% for text in layout.text_columns %}, {{ text }}{% endfor %})
