{% from "encode/_columns.sql" import columns %}
{% from "weights/_weight.sql" import weight %}
-- log_odds -> levels: for each class and level of its x, the weight of the rows in the class and of all, and the rows.
SELECT scored_class, floor(x * {{ levels }} + {{ 0.5 }}) AS level,
    sum(CASE WHEN class_id = scored_class THEN row_weight ELSE 0 END), sum(row_weight), count(*)
FROM (
    SELECT class_id, {{ weight(weighted) }} AS row_weight,
        {{ unpivot(classes | map(attribute="id") | list, columns(classes, "x"), "scored_class", "x") }}
    FROM {{ ref("log_odds") }}
) AS each_class
GROUP BY 1, 2
