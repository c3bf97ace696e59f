-- The rows below a CSV file's header, as text. Nothing is left for DuckDB to guess or to forgive.
SELECT * FROM read_csv(
    {{ path }},
    columns = { {% for cell in cells %}{{ cell.text }}: 'TEXT'{% if not loop.last %}, {% endif %}{% endfor %} },
    delim = {{ delimiter }}, quote = '"', escape = '"', skip = {{ skip }}, header = {{ header }},
    max_line_size = {{ line_bytes }}, buffer_size = {{ 2 * line_bytes }},
{% if tidied %}
    new_line = '\n', parallel = false,
{% endif %}
    auto_detect = false, strict_mode = true, compression = 'none', hive_partitioning = false
)
