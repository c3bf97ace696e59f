-- For the local DuckDB: numbered rows -> a file that PostgreSQL's COPY reads. Nested values become JSON.
COPY (
    SELECT row_number() OVER ()
{%- for column in columns %},
{% set x %}given.{{ name(column.name) }}{% endset %}
        {% if column.type == "BLOB" %}'\x' || hex({{ x }}){% elif column.family == "other" %}to_json({{ x }}){% else %}{{ x }}{% endif %} AS f{{ loop.index }}
{%- endfor %}

    FROM {{ table }} AS given
) TO {{ path }} (FORMAT csv, HEADER false, FORCE_QUOTE *)
