-- Parquet files -> parquet: their rows, with columns matched by name, and each row's file if partitions need it.
-- Durations, in the given `units`, and the `flags` are stored as bare integers.
SELECT *{% if units or flags %} REPLACE (
{% for column, unit in units.items() %}
    to_microseconds({{ name(column) }} {% if unit == "ns" %}// 1000{% else %}* {{ {"s": 1000000, "ms": 1000, "us": 1}[unit] }}{% endif %}) AS {{ name(column) }},
{% endfor %}
{% for column in flags %}
    {{ name(column) }} <> 0 AS {{ name(column) }},
{% endfor %}
){% endif %}{% if files | length > 1 and files[0].partitions %}, CAST(file_index AS BIGINT) + 1 AS sqlfce_file{% endif %}

FROM read_parquet([{{ files | map(attribute="pattern") | list }}], union_by_name = true, hive_partitioning = false)
