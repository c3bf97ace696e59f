-- source -> one row: the filled cells and the range of each integer column. Bare aggregates, because
-- those the engine can answer from a file's or table's statistics.
SELECT
{% for wanted in cells %}
    {% set column = name(wanted.column.name) %}
    count({{ column }}), min({{ column }}), max({{ column }}){% if not loop.last %},{% endif %}

{% endfor %}
FROM {{ ref("source") }}
