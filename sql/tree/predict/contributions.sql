-- votes, rules -> contributions: the rules that fired, how strongly, and what each gave each class.
SELECT votes.query_id, votes.class_id, rules.rule_id, rules.rule, votes.strength, votes.contribution
FROM {{ ref("votes") }}
JOIN {{ ref("rules") }} ON rules.node_id = votes.node_id
