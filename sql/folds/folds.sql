-- shuffled -> folds: the rows of each class in turn, dealt round-robin like cards.
SELECT row_number, (row_number() OVER (ORDER BY class_value, shuffle_key) - 1) % {{ count }} + 1 AS fold
FROM {{ ref("shuffled") }}
