{% from "learned/_formulas.sql" import distance %}
-- candidates, query_signatures, points -> distances: the rows of score/distances.sql that can matter.
SELECT query_id, point_id, class_id, row_count, distance
FROM (
    SELECT c.query_id, c.bound, c.point_id, p.class_id, p.row_count, {{ distance(signature, compared) }} AS distance
    FROM {{ ref("candidates") }} AS c
    JOIN {{ ref("query_signatures") }} AS q ON q.query_id = c.query_id
    JOIN {{ ref("points") }} AS p ON p.point_id = c.point_id
) AS checked
WHERE distance <= bound
