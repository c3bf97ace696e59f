-- nodes -> paths: for each leaf, its share of the training mass and every node from it up to the root.
{% set path %}{% for up in range(depth + 1) %}up{{ up }}.node_id{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
SELECT *
FROM (
    SELECT up0.node_id AS leaf_id, up0.mass / root.mass AS mass, {{ each_of(path) }} AS node_id
    FROM {{ ref("nodes") }} AS up0
    JOIN {{ ref("nodes") }} AS root ON root.parent_id IS NULL
{% for up in range(1, depth + 1) %}
    LEFT JOIN {{ ref("nodes") }} AS up{{ up }} ON up{{ up }}.node_id = up{{ up - 1 }}.parent_id
{% endfor %}
    WHERE up0.attribute_id IS NULL
) AS climbed
WHERE node_id IS NOT NULL
