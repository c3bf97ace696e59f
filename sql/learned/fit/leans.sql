-- odds, trusts -> leans: the strength that a query's code adds to every neighbour of a class. A trust is the
-- thousandths of the odds that count.
SELECT o.attribute_id, o.code, o.class_id, CAST(floor(CAST(t.trust * o.odds AS {{ DOUBLE }}) / 1000 + 0.5) AS INTEGER) AS lean
FROM {{ ref("odds") }} AS o
JOIN {{ ref("trusts") }} AS t ON t.attribute_id = o.attribute_id
WHERE t.trust > 0
