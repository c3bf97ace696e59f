-- scored, training, folds -> answers: each held-out row's true class beside its answer.
SELECT folds.fold, training.class_value, training.class_id, scored.winner{% for c in classes %}, scored.m{{ c.id }}{% endfor %}

FROM scored
JOIN training ON training.row_number = scored.row_number
JOIN folds ON folds.row_number = scored.row_number
