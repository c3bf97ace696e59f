-- log_odds -> odds: e to the score of each class. The score starts at that of the curve's first knot, and each
-- straight piece adds its slope times the part of it that lies below x.
SELECT {% for column in carried %}{{ name(column) }}, {% endfor %}

{% for id, knots in curves.items() %}
    exp({{ knots[0][1] }}
    {%- for high, end in knots[1:] %}
        {% set low, start = knots[loop.index0] %}

        + {{ (end - start) / (high - low) }} * (least(greatest(x{{ id }}, {{ low }}), {{ high }}) - {{ low }})
    {%- endfor %}) AS p{{ id }}{% if not loop.last %},{% endif %}

{% endfor %}
FROM {{ ref("log_odds") }}
{{ COMPUTED_ONCE }}
