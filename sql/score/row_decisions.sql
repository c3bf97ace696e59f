-- row_queries, decisions -> row_decisions: an answer for every row.
SELECT r.row_number, r.n_missing, r.n_unseen, r.n_out_of_range, d.*
FROM {{ ref("row_queries") }} AS r
JOIN {{ ref("decisions") }} AS d ON d.query_id = r.query_id
