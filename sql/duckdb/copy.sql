COPY (
{{ select }}
) TO {{ path }} (FORMAT {{ format }}, USE_TMP_FILE false{% if format == "csv" %}, HEADER{% endif %})
