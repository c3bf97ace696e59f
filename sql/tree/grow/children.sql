-- tested_codes, branches -> children: the members of the next level. A row passes into every child whose term
-- it belongs to, with its weight times that membership. It leaves a path on which its weight has become
-- small, unless that is its strongest path.
SELECT * FROM (
    SELECT
        b.child_id AS node_id,
        m.pattern_id,
        m.class_id,
        m.copies,
        CAST(floor(m.weight * b.tenths / 10) AS {{ DOUBLE }}) AS weight,
        m.is_strongest AND b.strongest AS is_strongest
    FROM {{ ref("tested_codes") }} AS m
    JOIN {{ ref("branches") }} AS b ON b.node_id = m.node_id AND m.code BETWEEN b.first_code AND b.last_code
) AS passed
WHERE is_strongest OR weight >= {{ least_weight }}
