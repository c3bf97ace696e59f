-- scored, training, folds -> answers: each held-out row's true class beside its answer.
SELECT folds.fold, training.class_value, training.class_id, scored.winner{% for c in classes %}, scored.m{{ c.id }}{% endfor %}

FROM {{ ref("scored") }}
JOIN {{ ref("training") }} ON training.row_number = scored.row_number
JOIN {{ ref("folds") }} ON folds.row_number = scored.row_number
