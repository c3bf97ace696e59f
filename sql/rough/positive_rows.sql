{% from "rough/_keys.sql" import reaches %}
-- granules -> positive_rows: each subset's positive region: the rows of granules in which one class has the share β.
SELECT
    subset_id,
    sum(CASE WHEN {{ reaches(beta, "majority", "granule_size") }} THEN granule_size ELSE 0 END) AS positive_rows,
    sum(purity) AS purity
FROM {{ ref("granules") }}
GROUP BY subset_id
