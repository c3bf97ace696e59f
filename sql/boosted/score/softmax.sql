-- odds -> softmax: the odds as shares of their total, m1 to mC. The first class with the best score wins.
{% macro share(odds) %}floor({{ odds }} / total * {{ 1e15 }} + {{ 0.5 }}) / {{ 1e15 }}{% endmacro %}
SELECT *,
    CASE best{% for c in classes %} WHEN s{{ c.id }} THEN {{ c.id }}{% endfor %} END AS winner,
    {{ share(1) }} AS membership,
{% for c in classes %}
    {{ share(("e" ~ c.id) | safe) }} AS m{{ c.id }},
{% endfor %}
    CAST(NULL AS INTEGER) AS jdcn,
    CAST(NULL AS BIGINT) AS support,
    {% call(c) sum_over(classes) %}CAST(s{{ c.id }} = best AS INTEGER){% endcall %} > 1 AS tied
FROM (SELECT *, {% call(c) sum_over(classes) %}e{{ c.id }}{% endcall %} AS total FROM {{ ref("odds") }} {{ COMPUTED_ONCE }}) AS totalled
