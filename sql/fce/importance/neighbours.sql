{% from "encode/_planes.sql" import distance, masks %}
-- probed, patterns -> neighbours: the other training rows that can be the nearest to a probed row
-- once one attribute is left out, which are those within one mismatch of the nearest now.
{% set others %}p.row_count - CAST(p.pattern_id = q.pattern_id AS INTEGER){% endset %}
SELECT q.pattern_id, q.copies, p.class_id = q.class_id AS is_same_class,
    ({{ others }}) * (CAST(p.{{ copies }} AS {{ DOUBLE }}) / p.row_count) AS row_count,
    {{ distance(layout) }} AS distance, {{ masks(layout) }}
FROM (
    SELECT probed.*, best.distance + 1 AS bound
    FROM {{ ref("probed") }}
    JOIN (
        SELECT q.pattern_id, min({{ distance(layout) }}) AS distance
        FROM {{ ref("probed") }} AS q JOIN {{ ref("patterns") }} AS p ON {{ others }} > 0
        GROUP BY q.pattern_id
    ) AS best ON best.pattern_id = probed.pattern_id
) AS q
JOIN {{ ref("patterns") }} AS p ON {{ distance(layout) }} <= q.bound AND {{ others }} > 0
