{% from "encode/_planes.sql" import unpacked %}
-- a table of bit planes -> unpacked: its rows, with their codes c1 to cn.
SELECT *
{%- for a in layout.coded %},
    {{ unpacked(layout, a) }} AS c{{ a.id }}
{%- endfor %}

FROM {{ table }}
