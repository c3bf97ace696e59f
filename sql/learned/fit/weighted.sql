-- In: measured. Out: the rows with each reading times its current weight. Scales of one attribute
-- that rise together add up to one axis, which halves the work of comparing two rows.
SELECT
    turn
{% for axis in axes %}
    , {% call(scale) sum_over(axis) %}{{ weights[scale] }} * {{ scale.column }}{% endcall %} AS axis{{ loop.index }}
{% endfor %}
{% for scale in mismatches %}
    , {{ scale.column }}
{% endfor %}
FROM {{ ref("measured") }}
