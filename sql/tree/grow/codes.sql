-- The training patterns in long form, so that one join serves whichever attribute a node tests.
-- In:  patterns (pattern_id, c1..cn)
-- Out: pattern_id, attribute, code
SELECT pattern_id, {{ unpivot(attributes, columns, "attribute", "code") }}
FROM {{ ref("patterns") }}
