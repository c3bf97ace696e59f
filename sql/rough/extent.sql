-- patterns -> extent: how many there are, and how many rows they stand for.
SELECT count(*) AS pattern_count, sum(row_count) AS row_count FROM {{ ref("patterns") }}
