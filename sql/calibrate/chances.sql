-- log_odds -> chances: p of each class against the rest. Its log odds start at the height of the curve's first
-- knot, and each straight piece adds its slope times the part of it that lies below x.
SELECT {% for column in carried %}{{ name(column) }}, {% endfor %}

{% for id, knots in curves.items() %}
    1 / (1 + exp(-({{ knots[0][1] }}
    {%- for high, end in knots[1:] %}
        {% set low, start = knots[loop.index0] %}

        + {{ (end - start) / (high - low) }} * (least(greatest(x{{ id }}, {{ low }}), {{ high }}) - {{ low }})
    {%- endfor %}))) AS p{{ id }}{% if not loop.last %},{% endif %}

{% endfor %}
FROM {{ ref("log_odds") }}
{{ COMPUTED_ONCE }}
