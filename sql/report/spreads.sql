-- counts, attributes -> for each attribute, the sum over its codes of the standard deviation of "a training
-- row has this code". Two samples of one population differ by chance in proportion to it.
SELECT attributes.name, sum(sqrt(share * (1 - share)))
FROM (
    SELECT attribute_id, CAST(sum(row_count) AS {{ DOUBLE }}) / {{ training_rows }} AS share
    FROM counts
    GROUP BY attribute_id, code
) AS shares
JOIN attributes ON attributes.attribute_id = shares.attribute_id
GROUP BY attributes.attribute_id, attributes.name
