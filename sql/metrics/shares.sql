-- answers -> shares: each row's weight, and its memberships rescaled to sum to 1, uniform when all are 0.
SELECT part, class_id, winner, weight
{%- for c in classes %},
    coalesce(m{{ c.id }} / NULLIF(total, 0), {{ 1 / classes | length }}) AS p{{ c.id }}
{%- endfor %}

FROM (
    SELECT {{ by }} AS part, class_id, winner, CAST({{ weight }} AS {{ DOUBLE }}) AS weight,
        {% for c in classes %}m{{ c.id }}, {% endfor %}{% call(c) sum_over(classes) %}m{{ c.id }}{% endcall %} AS total
    FROM {{ ref("answers") }}
    WHERE {{ weight }} > 0
    {{ COMPUTED_ONCE }}
) AS summed
