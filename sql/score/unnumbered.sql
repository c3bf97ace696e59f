-- given -> unnumbered: the user's rows, for steps that keep their order and so need no numbers.
SELECT 0 AS sqlfce_row, * FROM {{ ref("given") }}
