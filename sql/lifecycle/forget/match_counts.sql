-- matched -> match_counts: the training rows of each id that was found.
SELECT place, count(*) FROM {{ ref("matched") }} GROUP BY place
