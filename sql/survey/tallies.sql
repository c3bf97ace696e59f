{% from "encode/_cell.sql" import cell %}
-- source, presumed -> tallies: the rows of each value of each categorical attribute. A column is
-- grouped as it is stored, and only its distinct values are converted.
SELECT attribute_id, CAST(NULL AS {{ TEXT }}) AS text_value, number_value, 0 AS row_count, FALSE AS is_padded
FROM {{ ref("presumed") }}
{% for id, wanted in cells.items() %}
{% set column %}{{ name(wanted.column.name) }}{% endset %}
{% set value = cell(wanted.column, wanted.value_type) %}
UNION ALL
SELECT {{ id }}, {% if wanted.value_type == "text" %}{{ value }}, NULL{% else %}NULL, {{ value }} + 0{% endif %}, source.sqlfce_row,
    {%+ if id in plain_texts %}{{ column }} <> trim({{ column }}){% else %}FALSE{% endif %}

FROM (
    SELECT {{ by_code_point(column) if id in plain_texts else column }} AS {{ column }}, count(*) AS sqlfce_row FROM {{ ref("source") }} GROUP BY 1
) AS source
{% endfor %}
