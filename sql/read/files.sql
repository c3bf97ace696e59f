-- The rows of some files.
{% if format == "parquet" %}
SELECT * FROM read_parquet([{{ paths }}], union_by_name = true)
{% elif format == "json" %}
SELECT * FROM read_json([{{ paths }}], union_by_name = true)
{% else %}
SELECT * FROM read_csv([{{ paths }}], union_by_name = true, header = true, sample_size = -1,
    auto_type_candidates = ['BIGINT', 'DOUBLE', 'DATE', 'TIMESTAMP'])
{% endif %}
