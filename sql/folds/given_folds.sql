-- training -> given_folds: the user's own, numbered from 1.
SELECT row_number, CASE WHEN fold_label IS NOT NULL THEN dense_rank() OVER (ORDER BY fold_label NULLS LAST) END AS fold
FROM {{ ref("training") }}
