-- scores -> odds: each class's odds against the best, e1 to eC. A score counts in units of 1 / {{ unit }}.
SELECT *
{%- for c in classes %},
    exp(CAST(greatest(s{{ c.id }} - best, {{ -100 * unit }}) AS {{ DOUBLE }}) / {{ unit }}) AS e{{ c.id }}
{%- endfor %}

FROM (SELECT *, greatest({% for c in classes %}s{{ c.id }}, {% endfor %}s1) AS best FROM {{ ref("scores") }} {{ COMPUTED_ONCE }}) AS compared
{{ COMPUTED_ONCE }}
