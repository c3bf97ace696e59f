-- answers -> the confusion matrix of each fold.
SELECT fold, class_value, winner, count(*)
FROM {{ ref("answers") }}
GROUP BY fold, class_value, winner
