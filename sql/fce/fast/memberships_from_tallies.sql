-- tallies -> memberships: B = W o R, where r = t / s. When s is 0 so is t, and r is 0.
SELECT
    tallies.query_id, tallies.class_id,
    {% call(a) sum_over(attributes | sort(attribute="name")) %}{{ a.weight }} * (t{{ a.id }} / s{{ a.id }}){% endcall %} AS membership,
    {{ attributes | length }} - tallies.distance AS jdcn,
    totals.support
FROM {{ ref("tallies") }}
JOIN (
    SELECT query_id, ceil(sum(class_rows)) AS support
{%- for a in attributes %},
        greatest(sum(t{{ a.id }}), {{ 1e-300 }}) AS s{{ a.id }}{% endfor %}

    FROM {{ ref("tallies") }}
    GROUP BY query_id
) AS totals ON totals.query_id = tallies.query_id
