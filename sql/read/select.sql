-- The user's own SELECT.
SELECT * FROM (
{{ select }}
) AS given
