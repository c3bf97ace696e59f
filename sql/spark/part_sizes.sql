-- placed -> part_sizes: the rows in each file or partition.
SELECT sqlfce_part, count(*) FROM {{ ref("placed") }} GROUP BY sqlfce_part
