{% from "rough/_keys.sql" import same_key %}
-- row_terms, home_terms -> members: the memberships in terms whose certainty can matter.
SELECT r.*
FROM {{ ref("row_terms") }} AS r
WHERE EXISTS (SELECT 1 FROM {{ ref("home_terms") }} AS h WHERE h.subset_id = r.subset_id AND {{ same_key(keys, "h", "r") }})
