-- left_out -> errors: for each probed row and attribute left out, the square of the share of other classes in
-- its highest correlated set. Squaring charges for chance, so an attribute that only thins the set gains nothing.
SELECT pattern_id, copies, attribute_id, power(1 - CAST(same_class AS {{ DOUBLE }}) / CAST(row_count AS {{ DOUBLE }}), 2) AS error
FROM (SELECT *, rank() OVER (PARTITION BY pattern_id, attribute_id ORDER BY distance) AS place FROM {{ ref("left_out") }}) AS ranked
WHERE place = 1
