{% from "boosted/fit/_granule.sql" import answer, granule %}
-- searched -> histogram: the sums of h and g for each bag, granule and cell. Cell 0 is the granule's total.
-- Only one side of each bag's newest condition is read. The other side is what it leaves of the last histogram.
SELECT slot * {{ cell_count }} + cell AS place, sum(h) AS h{% for k in directions %}, sum(g{{ k }}) AS g{{ k }}{% endfor %}

FROM (
    SELECT slot, h{% for k in directions %}, g{{ k }}{% endfor %},
        {% set cells %}0{% for column in columns %}, x{{ column.id }}{% endfor %}{% endset %}
        {{ each_of(cells) }} AS cell
    FROM (
        SELECT *, {% if depth > 1 %}CASE bag
{% for bag in bags %}
            WHEN {{ bag.id }} THEN {{ granule(bag.splits[:-1]) }}
{% endfor %}
            END * {{ bag_count }} + {% endif %}bag AS slot
        FROM {{ ref("searched") }}
{% if depth %}
        WHERE CASE bag
{% for bag in bags %}
            WHEN {{ bag.id }} THEN {{ answer(bag.splits[-1], bag.reads_yes, not bag.reads_yes) }}
{% endfor %}
            END
{% endif %}
    ) AS placed
) AS long_form
WHERE cell IS NOT NULL
GROUP BY 1
