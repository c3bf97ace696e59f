-- term_masses -> ranked_classes: the classes of each term from the largest down, with their possibility π =
-- mass / largest mass.
SELECT
    node_id, attribute, candidate, mass,
    row_number() OVER (PARTITION BY node_id, attribute, candidate, term ORDER BY mass DESC) AS class_rank,
    mass / max(mass) OVER (PARTITION BY node_id, attribute, candidate, term) AS possibility,
    sum(mass) OVER (PARTITION BY node_id, attribute, candidate, term) AS term_mass
FROM {{ ref("term_masses") }}
