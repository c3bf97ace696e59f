-- left_out -> true_shares: for each attribute left out, the mean share of a row's own class in its highest correlated set.
SELECT attribute_id, sum(copies * CAST(same_class AS {{ DOUBLE }}) / row_count) / sum(copies)
FROM (SELECT *, rank() OVER (PARTITION BY pattern_id, attribute_id ORDER BY distance) AS place FROM {{ ref("left_out") }}) AS ranked
WHERE place = 1
GROUP BY attribute_id
