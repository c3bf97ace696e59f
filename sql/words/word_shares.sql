-- found, vocabulary -> word_shares: each word's share of a column's words, in training and in the given rows.
-- All but the commonest are pooled, since rare words differ between any two samples.
SELECT attribute_id, place, sum(found_count) AS found_count, sum(unseen_count) AS unseen_count,
    CAST(sum(sum(found_count)) OVER whole AS {{ DOUBLE }}) AS found_total, max(max(training_total)) OVER whole AS training_total,
    CASE WHEN place = 0 THEN max(max(training_total)) OVER whole - sum(sum(row_count)) OVER whole ELSE sum(row_count) END AS row_count
FROM (
    SELECT attribute_id, CASE WHEN place <= {{ common }} THEN place ELSE 0 END AS place,
        CASE WHEN place <= {{ common }} THEN row_count ELSE 0 END AS row_count, floor(row_count / share + {{ 0.5 }}) AS training_total,
        coalesce(found_count, 0) AS found_count, CASE WHEN place IS NULL THEN found_count ELSE 0 END AS unseen_count
    FROM (
        SELECT attribute_id, word, row_count, share,
            row_number() OVER (PARTITION BY attribute_id ORDER BY row_count DESC, {{ by_code_point("word") }}) AS place
        FROM {{ ref("vocabulary") }}
    ) AS ranked
    FULL JOIN (SELECT attribute_id, word, count(*) AS found_count FROM {{ ref("found") }} GROUP BY attribute_id, word) AS given
        USING (attribute_id, word)
) AS both_sides
GROUP BY attribute_id, place
WINDOW whole AS (PARTITION BY attribute_id)
