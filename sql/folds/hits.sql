{% from "weights/_weight.sql" import weight %}
-- answers -> hits: by candidate, fold and true class, the weight of the right answers and of all, the rows,
-- and the first and last class that was answered.
SELECT candidate, fold, class_id,
    sum(CASE WHEN winner = class_id THEN {{ weight(weighted) }} ELSE 0 END), sum({{ weight(weighted) }}), count(*),
    min(winner), max(winner)
FROM {{ ref("answers") }}
GROUP BY candidate, fold, class_id
