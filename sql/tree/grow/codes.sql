-- patterns -> codes: the training patterns in long form, so that one join serves whichever attribute a node
-- tests.
SELECT pattern_id, {{ unpivot(attributes, columns, "attribute", "code") }}
FROM {{ ref("patterns") }}
