{% from "learned/_formulas.sql" import vote %}
-- voters, class_leans -> votes: the voters with the votes of all their rows. A voter's strength is its
-- class's lean less {{ decay }} for each point of distance.
SELECT
    v.query_id,
    v.point_id,
    v.class_id,
    v.row_count,
    v.distance,
    {% if weighted %}w.weight{% else %}v.row_count{% endif %} * {{ vote("l.best - (l.lean - " ~ decay ~ " * v.distance)") }} AS votes
FROM {{ ref("voters") }} AS v
{% if weighted %}
JOIN {{ ref("voter_weights") }} AS w ON w.point_id = v.point_id
{% endif %}
JOIN (
    SELECT
        query_id,
        class_id,
        CAST(lean AS BIGINT) AS lean,
        CAST(max(lean - {{ decay }} * nearest) OVER (PARTITION BY query_id) AS BIGINT) AS best
    FROM {{ ref("class_leans") }}
) AS l ON l.query_id = v.query_id AND l.class_id = v.class_id
