-- distances, cutoffs -> voters: the points that vote for each query.
SELECT d.query_id, d.point_id, d.class_id, d.row_count, d.distance
FROM {{ ref("distances") }} AS d
JOIN {{ ref("cutoffs") }} AS c ON c.query_id = d.query_id
WHERE d.distance <= c.cutoff
