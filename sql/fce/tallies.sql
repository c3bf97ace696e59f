-- nearest -> tallies: the rows of D' in each class.
SELECT query_id, class_id, max(distance) AS distance, CAST(sum(row_count) AS BIGINT) AS class_rows
FROM nearest
GROUP BY query_id, class_id
