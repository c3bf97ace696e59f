-- drift, word_shares -> word_drift: the same, but a text's distance is that of its words, unless that of its
-- missing cells is larger. Its `unseen` is the share of its words that are not in the vocabulary.
SELECT drift.attribute,
    CASE WHEN words.distance > drift.distance THEN words.distance ELSE drift.distance END AS distance,
    CASE WHEN words.distance > drift.distance THEN words.by_chance ELSE drift.by_chance END AS by_chance,
    missing_in_training, missing, coalesce(words.unseen, drift.unseen) AS unseen, out_of_range
FROM {{ ref("drift") }}
JOIN {{ ref("attributes") }} ON attributes.name = drift.attribute
LEFT JOIN (
    SELECT attribute_id, {{ stable_sum("abs(found_count / found_total - share)") }} / 2 AS distance,
        least(1, floor(sum(sqrt(share * (1 - share) * (1 / found_total + 1 / training_total) / {{ two_pi }})) * {{ 1e6 }} + {{ 0.5 }}) / {{ 1e6 }}) AS by_chance,
        sum(unseen_count) / max(found_total) AS unseen
    FROM (
        SELECT attribute_id, found_count, unseen_count, found_total, CAST(coalesce(training_total, 1) AS {{ DOUBLE }}) AS training_total,
            coalesce(CAST(row_count AS {{ DOUBLE }}) / training_total, 1) AS share
        FROM {{ ref("word_shares") }}
        WHERE found_total > 0
    ) AS shares
    GROUP BY attribute_id
) AS words ON words.attribute_id = attributes.attribute_id
ORDER BY 2 DESC, attributes.attribute_id
