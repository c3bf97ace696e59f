-- Rows that the executors hold -> placed: each with its partition, and its place there counted from 0.
SELECT *, spark_partition_id() AS sqlfce_part, monotonically_increasing_id() & {{ 2 ** 33 - 1 }} AS sqlfce_place
FROM {{ table }}
