-- A marked result -> runs of rows that are small enough to fetch: their first and last mark, and size.
SELECT min(sqlfce_mark), max(sqlfce_mark), count(*) FROM {{ table }} GROUP BY sqlfce_mark DIV {{ size }}
