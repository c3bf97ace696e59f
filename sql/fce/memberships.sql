-- relation, attributes -> memberships: the evaluation vector B = W o R.
-- For each class, it is the weighted sum of its column of R.
SELECT query_id, class_id, {{ stable_sum("attributes.weight * relation.r") }} AS membership,
    max(jdcn) AS jdcn, max(support) AS support
FROM {{ ref("relation") }}
JOIN {{ ref("attributes") }} ON attributes.attribute_id = relation.attribute_id
GROUP BY query_id, class_id
