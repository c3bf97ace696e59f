-- The number of rows, then for each given column its number of filled cells and the first such row.
SELECT count(*)
{% for cell in cells %}
    , count(*) FILTER (trim({{ cell }}) <> ''), min(sqlfce_row) FILTER (trim({{ cell }}) <> '')
{% endfor %}
FROM {{ ref("numbered") }}
