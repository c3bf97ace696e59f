-- answers -> log_odds: x of each class, the log odds of its share of B. Where B is 0 the shares are equal.
SELECT {% for column in carried %}{{ name(column) }}, {% endfor %}

{% for id in curves %}
    {% set share %}coalesce(m{{ id }} / NULLIF(total, 0), {{ 1 / curves | length }}){% endset %}
    ln(({{ share }} + {{ smoothing }}) / ({{ 1 + smoothing }} - {{ share }})) AS x{{ id }}{% if not loop.last %},{% endif %}

{% endfor %}
FROM (SELECT *, {% call(id) sum_over(curves) %}m{{ id }}{% endcall %} AS total FROM {{ answers }} {{ COMPUTED_ONCE }}) AS totalled
{{ COMPUTED_ONCE }}
