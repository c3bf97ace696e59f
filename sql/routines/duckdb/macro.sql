{# query_table cannot take union_by_name, so paths go through read_parquet, quoted. #}
{% set reading %}
CASE WHEN regexp_matches(sqlfce_source, '\.(parquet|pq)$|[/\\][^.]*$|\*$', 'i') AND NOT contains(sqlfce_source, '"')
        THEN 'FROM read_parquet(''' || replace(sqlfce_source, '''', '''''') || ''', union_by_name = true, hive_types_autocast = false)'
        ELSE 'FROM query_table(''' || replace(sqlfce_source, '''', '''''') || ''')' END
{%- endset %}
CREATE MACRO {{ macro }}(sqlfce_source{% for argument, default in routine.arguments.items() %}, {{ name(argument) }} := {{ default }}{% endfor %}) AS TABLE
-- The caller's table, view or Parquet files, numbered. It comes first, so no step can shadow its name.
WITH source AS MATERIALIZED (
SELECT row_number() OVER () AS sqlfce_row, * FROM query({{ reading }})
WHERE (
    SELECT coalesce(bool_and(error('the input already has a column ' || column_name || ', which sqlfce adds; rename it in a view')), true)
    {# Before 2.0, DuckDB leaves a macro's parameters unfilled inside DESCRIBE. #}
    FROM query('FROM (DESCRIBE ' || {{ reading }} || ')')
    WHERE lower(column_name) IN ({{ reserved | map("lower") | list }})
)
-- Names in a macro resolve in the caller's database, which may hold another model of this name.
AND (
    SELECT bool_and(CASE WHEN value = {{ fitted.build }} THEN true
        ELSE error('this macro found the tables of another model of its name; USE the database that holds it') END)
    FROM {{ fitted.tables["model"] }} WHERE setting = 'build'
)
)
SELECT * FROM (
{{ select }}
)
