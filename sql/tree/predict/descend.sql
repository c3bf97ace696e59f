-- above, branches -> level_n: the queries one level down. A query follows every branch that its code belongs
-- to, and its strength is multiplied by that membership. A query that has reached a leaf stays there.
SELECT
    above.query_id,
{% for id in tested %}
    above.c{{ id }},
{% endfor %}
    coalesce(branches.child_id, above.node_id) AS node_id,
    branches.child_attribute_id AS attribute_id,
    above.strength * coalesce(branches.degree, 1) AS strength
FROM (
    SELECT *, CASE attribute_id{% for id in tested %}

        WHEN {{ id }} THEN c{{ id }}{% endfor %} END AS code
    FROM {{ above }}
) AS above
LEFT JOIN {{ ref("branches") }}
    ON branches.node_id = above.node_id AND above.code BETWEEN branches.first_code AND branches.last_code
