-- A table of text -> filled_counts: the number of rows, then for each given column its number of filled
-- cells and the first such row.
SELECT count(*)
{% for cell in cells %}
    , [count(*) FILTER (trim({{ cell }}) <> ''), min(sqlfce_row) FILTER (trim({{ cell }}) <> '')]
{% endfor %}
FROM (SELECT {{ ROW_NUMBER }} AS sqlfce_row, * FROM {{ table }})
