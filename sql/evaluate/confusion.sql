-- answers -> the confusion matrix of each fold.
SELECT fold, class_value, winner, count(*)
FROM answers
GROUP BY fold, class_value, winner
