{% from "encode/_cell.sql" import cell %}
{% from "profile/_values.sql" import spellings %}
-- source -> labels: each spelling of a class and its rows, in the shape of `cells`.
{% set column %}{{ name(wanted.column.name) }}{% endset %}
SELECT {{ ROW_NUMBER }} AS row_number, source.{{ column }} AS label, source.sqlfce_row AS row_count,
    {{ cell(wanted.column, wanted.value_type) }} AS class_value
FROM {{ spellings(ref("source"), column, wanted.is_plain_text) }} AS source
