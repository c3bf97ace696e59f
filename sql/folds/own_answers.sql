{% from "encode/_columns.sql" import columns %}
-- memberships, folds -> own_answers: a method's own held-out memberships in some of the folds, with each winner.
SELECT row_number, CASE best{% for c in classes %} WHEN m{{ c.id }} THEN {{ c.id }}{% endfor %} END AS winner, {{ columns(classes, "m") }}
FROM (SELECT *, greatest({{ columns(classes, "m") }}, 0) AS best FROM {{ ref("memberships") }} {{ COMPUTED_ONCE }}) AS compared
WHERE row_number IN (SELECT row_number FROM {{ ref("folds") }} WHERE fold IN ({{ ids }}))
