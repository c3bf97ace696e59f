COPY (
{{ select }}
) TO STDOUT (FORMAT csv, HEADER, NULL 'null', FORCE_QUOTE *)
