{% from "encode/_planes.sql" import unpacked %}
-- The rows of a table of bit planes, with their codes c1 to cn.
SELECT *
{%- for a in layout.attributes %},
    {{ unpacked(layout, a) }} AS c{{ a.id }}
{%- endfor %}

FROM {{ table }}
