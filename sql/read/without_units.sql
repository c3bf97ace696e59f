{% from "encode/_cell.sql" import amount, as_text %}
-- The user's rows -> without_units: with numbers in the columns of `amounts`. Runs on every engine.
SELECT {% for column in columns %}{{ amount(as_text(column)) if column in amounts else name(column.name) }} AS {{ name(column.name) }}{% if not loop.last %}, {% endif %}{% endfor %}

FROM {{ table }} AS source
