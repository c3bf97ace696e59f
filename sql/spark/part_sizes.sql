-- placed -> the rows in each file or partition.
SELECT sqlfce_part, count(*) FROM placed GROUP BY sqlfce_part
