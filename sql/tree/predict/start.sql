-- query_codes, nodes -> level_0: every query at the root, with strength 1. It takes along the codes that the
-- tree tests.
SELECT
    q.query_id,
{% for id in tested %}
    q.c{{ id }},
{% endfor %}
    nodes.node_id,
    nodes.attribute_id,
    {{ 1.0 }} AS strength
FROM {{ ref("query_codes") }} AS q
JOIN {{ ref("nodes") }} ON nodes.parent_id IS NULL
