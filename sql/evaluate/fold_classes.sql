-- training, folds -> fold_classes: the weight of each class in each fold.
SELECT folds.fold, training.class_id, {% if is_weighted %}sum(training.row_weight){% else %}count(*){% endif %}

FROM {{ ref("training") }}
JOIN {{ ref("folds") }} ON folds.row_number = training.row_number
GROUP BY folds.fold, training.class_id
