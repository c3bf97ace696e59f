-- Numbered rows -> the user's columns, in that order.
SELECT * EXCEPT (sqlfce_row) FROM {{ table }} ORDER BY sqlfce_row
