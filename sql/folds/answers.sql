{% from "encode/_columns.sql" import columns %}
-- scored, training, folds -> answers: each held-out row's true class beside its answer.
SELECT 1 AS candidate, folds.fold, training.row_number, training.class_value, training.class_id, scored.winner,
    {{ columns(classes, "scored.m") }}
FROM {{ ref("scored") }}
JOIN {{ ref("training") }} ON training.row_number = scored.row_number
JOIN {{ ref("folds") }} ON folds.row_number = scored.row_number
