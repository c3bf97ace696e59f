-- For the local DuckDB: the file that PostgreSQL's COPY wrote -> read_spool, every cell as text.
SELECT * FROM read_csv(
    {{ path }}, auto_detect = false, header = true, delim = ',', quote = '"', escape = '"', new_line = '\n',
    nullstr = 'null', allow_quoted_nulls = false, max_line_size = {{ longest }}, parallel = false,
    columns = { {%- for place in range(count) %}f{{ place }}: 'VARCHAR', {% endfor -%} }
)
