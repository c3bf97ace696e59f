SELECT * FROM (
{{ select }}
) AS result LIMIT 0
