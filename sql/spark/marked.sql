-- A result, with a mark on each row that rises in the result's order.
SELECT monotonically_increasing_id() AS sqlfce_mark, * FROM (
{{ select }}
) AS result
