-- members, branches, codes -> tested_codes: each member of a node that splits, with its code of the attribute
-- that the node tests.
SELECT m.*, c.code
FROM {{ ref("members") }} AS m
JOIN (SELECT DISTINCT node_id, attribute FROM {{ ref("branches") }}) AS s ON s.node_id = m.node_id
JOIN {{ ref("codes") }} AS c ON c.pattern_id = m.pattern_id AND c.attribute = s.attribute
