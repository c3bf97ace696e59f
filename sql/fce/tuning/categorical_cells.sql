-- training -> cells: the numeric attributes are left missing, for the trials to fill in.
SELECT {% for column in carried %}{{ name(column) }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- for a in attributes %},
    {%+ if a.is_numeric %}CAST(NULL AS {{ DOUBLE }}) AS {% endif %}v{{ a.id }}
{%- endfor %}

FROM {{ ref("training") }}
