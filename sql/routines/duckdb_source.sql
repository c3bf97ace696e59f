{# query_table cannot take union_by_name, so paths go through read_parquet, quoted. #}
{% set reading %}
CASE WHEN regexp_matches(sqlfce_source, '\.(parquet|pq)$|[/\\][^.]*$|\*$', 'i') AND NOT contains(sqlfce_source, '"')
        THEN 'FROM read_parquet(''' || replace(sqlfce_source, '''', '''''') || ''', union_by_name = true, hive_types_autocast = false)'
        ELSE 'FROM query_table(''' || replace(sqlfce_source, '''', '''''') || ''')' END
{%- endset %}
-- The caller's table, view or Parquet files, numbered. A column that the result would repeat is an error.
SELECT row_number() OVER () AS sqlfce_row, * FROM query({{ reading }})
WHERE (
    SELECT coalesce(bool_and(error('the input already has a column ' || column_name || ', which sqlfce adds; rename it in a view')), true)
    FROM (DESCRIBE FROM query({{ reading }}))
    WHERE lower(column_name) IN ({{ reserved | map("lower") | list }})
)
