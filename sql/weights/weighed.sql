{% from "weights/_weight.sql" import weight %}
-- training -> weighed: each row's weight times the factor of its class, as a whole number of units.
SELECT {% for column in columns %}{{ name(column) }}, {% endfor %}

    greatest(floor({{ weight(weighted) }}
{%- if factors %} * CASE class_id{% for class_id, factor in factors.items() %} WHEN {{ class_id }} THEN {{ factor | float }}{% endfor %} ELSE 1 END{% endif %}
 / {{ unit }} + {{ 0.5 }}), 1) * {{ unit }} AS row_weight
FROM {{ ref("training") }}
