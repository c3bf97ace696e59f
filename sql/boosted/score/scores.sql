-- totals -> scores: each class's score less the first's, which leaves the memberships as they are.
SELECT *, 0 AS s1
{%- for lane in lanes %},
    ((t{{ lane.total }} >> {{ lane.shift }}) & {{ lane.mask }}) + {{ lane.offset }} AS s{{ loop.index + 1 }}
{%- endfor %}

FROM {{ ref("totals") }}
{{ COMPUTED_ONCE }}
