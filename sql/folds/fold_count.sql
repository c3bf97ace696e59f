-- folds -> fold_count: how many there are, and how many rows have none.
SELECT coalesce(max(fold), 0), count(*) - count(fold) FROM {{ ref("folds") }}
