{% from "encode/_cell.sql" import unreadable %}
-- A table -> unusual: for each given column of text, whether some cell is spelled in a way that a model cannot read.
SELECT {% for column, value_type in cells %}bool_or({{ unreadable(column, value_type) }}), {% endfor %}

FROM {{ table }} AS source
