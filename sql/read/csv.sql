-- A CSV file -> csv: the rows below its header, as text. Nothing is left for DuckDB to guess or to forgive.
SELECT * FROM read_csv(
    {{ file.pattern }}, columns = { {% for field in fields %}{{ field.cell }}: 'TEXT', {% endfor %} },
    {% if not is_copy %}delim = {{ layout.delimiter }}, skip = {{ layout.header.record.line - 1 }}, header = {{ layout.has_header }},
    {% else %}delim = ',', header = false, new_line = '\n', parallel = false, {% endif %}
    quote = '"', escape = '"', max_line_size = {{ longest }}, buffer_size = {{ 2 * longest }},
    auto_detect = false, strict_mode = true, compression = 'none', hive_partitioning = false
)
