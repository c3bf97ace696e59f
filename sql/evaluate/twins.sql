{% from "encode/_fingerprint.sql" import fingerprint %}
-- cells, members -> twins: how many labelled rows equal a training row on every attribute, before binning.
SELECT count(*)
FROM (SELECT {{ fingerprint(attributes) }} AS fingerprint FROM {{ ref("cells") }} WHERE class_value IS NOT NULL) AS tested
WHERE fingerprint IN (SELECT fingerprint FROM {{ ref("members") }})
