{% from "encode/_planes.sql" import planes %}
-- query_buckets -> probes: each query's small buckets, where a close pattern is cheap to find.
-- A bucket of a coarse partition agrees on more attributes, so it is worth probing at a larger size.
{% set USUAL_BLOCKS = 6 %}
SELECT q.query_id, b.bucket, {{ planes(layout, "q") }}
FROM {{ ref("query_buckets") }} AS b
JOIN (
    SELECT query_id, min(size) AS size FROM {{ ref("query_buckets") }} GROUP BY query_id
) AS smallest ON smallest.query_id = b.query_id
JOIN {{ ref("open_queries") }} AS q ON q.query_id = b.query_id
WHERE b.size <= least(smallest.size + {{ small }}, {{ largest }}) OR b.size * b.block_count <= {{ USUAL_BLOCKS * small }}
