-- source -> picked_rows: a few of its rows, under the numbers that they have.
SELECT sqlfce_row{% for column in columns %}, {{ name(column.name) }}{% endfor %}

FROM {{ ref("source") }}
WHERE sqlfce_row IN ({{ rows }})
