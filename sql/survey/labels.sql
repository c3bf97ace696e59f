{% from "encode/_cell.sql" import cell %}
-- source -> labels: each spelling of a class and its rows, in the shape of `cells`.
{% set column %}{{ name(wanted.column.name) }}{% endset %}
SELECT {{ ROW_NUMBER }} AS row_number, source.{{ column }} AS label, {{ cell(wanted.column, wanted.value_type) }} AS class_value,
    source.sqlfce_row AS row_count
FROM (
    SELECT {{ by_code_point(column) if is_plain_text else column }} AS {{ column }}, count(*) AS sqlfce_row
    FROM {{ ref("source") }}
    GROUP BY 1
) AS source
