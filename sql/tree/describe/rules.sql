-- rules, classes -> listed_rules: the leaves that hold training rows, the widest first.
SELECT rules.rule_id, rules.rule, classes.label AS class, rules.coverage, rules.certainty
FROM {{ ref("rules") }}
JOIN {{ ref("classes") }} ON classes.class_id = rules.class_id
WHERE rules.coverage > 0
ORDER BY rules.rule_id
