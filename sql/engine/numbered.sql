-- The user's rows, numbered from 1 in the order they are read.
SELECT {{ ROW_NUMBER }} AS sqlfce_row, * FROM {{ table }}
