-- result -> part: the rows that came from one input file, without the columns that name its folders.
SELECT * FROM (
    SELECT {{ columns }}
    FROM {{ ref("result") }}
{% if count is not none %}
    LIMIT {{ count }} OFFSET {{ start }}
{% endif %}
)
-- DuckDB marks a Parquet column as required if it can tell that it has no NULL, and a reader would hold the
-- folder's other files to that. This row never comes, but DuckDB cannot tell.
UNION ALL
SELECT {% for _ in columns %}NULL{% if not loop.last %}, {% endif %}{% endfor %} WHERE random() > 2
