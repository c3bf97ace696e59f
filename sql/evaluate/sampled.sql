-- training, shuffled -> the first rows of the shuffle.
SELECT * FROM training
WHERE row_number IN (SELECT row_number FROM shuffled ORDER BY shuffle_key LIMIT {{ size }})
