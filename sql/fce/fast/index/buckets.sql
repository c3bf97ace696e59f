-- postings -> buckets: how many patterns each holds.
SELECT bucket, CAST(count(*) AS INTEGER) AS size
FROM {{ ref("postings") }}
GROUP BY bucket
