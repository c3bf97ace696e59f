-- In: forms of one column. Out: the first cell in one of the given forms, and its row.
SELECT min(sqlfce_row), arg_min(cell, sqlfce_row) FROM {{ ref("forms") }} WHERE form IN ({{ forms }})
