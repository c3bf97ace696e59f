-- votes, class_leans -> ballots: one query's votes, by class and distance.
SELECT v.class_id, v.distance, CAST(l.lean AS BIGINT) AS lean,
    CAST(sum(v.row_count) AS BIGINT) AS row_count, CAST(sum(v.votes) AS BIGINT) AS votes
FROM {{ ref("votes") }} AS v
JOIN {{ ref("class_leans") }} AS l ON l.class_id = v.class_id
GROUP BY v.class_id, v.distance, l.lean
