-- answers -> answered_granules: each row's granule in every granulation. Its number has a bit for each answer, the first lowest.
SELECT {{ key }}, granulation, max(place) AS depth,
    CAST(sum(CASE WHEN is_yes THEN 1 << CAST(place - 1 AS INTEGER) ELSE 0 END) AS BIGINT) AS granule
FROM {{ answers }}
GROUP BY {{ key }}, granulation
