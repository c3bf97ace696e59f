-- voters, biases, query_cells, leans -> class_leans: what the query's own values add to the strength of each
-- class that has a voter.
SELECT v.query_id, v.class_id, v.nearest, b.bias + coalesce(sum(l.lean), 0) AS lean
FROM (SELECT query_id, class_id, min(distance) AS nearest FROM {{ ref("voters") }} GROUP BY query_id, class_id) AS v
JOIN {{ ref("biases") }} AS b ON b.class_id = v.class_id
JOIN {{ ref("query_cells") }} AS c ON c.query_id = v.query_id
LEFT JOIN {{ ref("leans") }} AS l ON l.attribute_id = c.attribute_id AND l.code = c.code AND l.class_id = v.class_id
GROUP BY v.query_id, v.class_id, v.nearest, b.bias
