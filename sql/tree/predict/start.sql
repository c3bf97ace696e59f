-- Every query starts at the root with strength 1. It takes along the codes that the tree tests.
-- In:  query_codes (query_id, c1..cn), nodes
-- Out: query_id, those codes, node_id, attribute_id (which the node tests), strength
SELECT
    q.query_id,
    {% for id in tested %}q.c{{ id }}, {% endfor %}

    nodes.node_id,
    nodes.attribute_id,
    {{ 1.0 }} AS strength
FROM {{ ref("query_codes") }} AS q
JOIN {{ ref("nodes") }} ON nodes.parent_id IS NULL
