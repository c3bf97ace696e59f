-- postings -> buckets: how many patterns each holds.
SELECT bucket, CAST(count(*) AS INTEGER) AS size
FROM postings
GROUP BY bucket
