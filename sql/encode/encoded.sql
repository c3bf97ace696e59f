{% from "encode/_planes.sql" import packed %}
-- codes -> encoded: the codes sliced into bit planes. Plane p holds bit p of every attribute's code,
-- so a few integers stand for the whole row.
SELECT
    {% for column in carried %}{{ name(column) }}, {% endfor %}n_missing, n_unseen, n_out_of_range
{%- for plane in layout.planes %},
    {{ packed(plane) }} AS {{ plane.name }}
{%- endfor %}

FROM {{ ref("codes") }}
