-- scored -> margins: by how much of its memberships each row's winner leads the next class, from 0 (a tie) to
-- 1. To nine decimals, so that every engine ranks the rows alike.
SELECT *, CASE WHEN tied THEN 0 ELSE floor((membership - runner_up) / total * {{ 1e9 }} + {{ 0.5 }}) / {{ 1e9 }} END AS margin
FROM (
    SELECT *,
        NULLIF({% call(c) sum_over(classes) %}m{{ c.id }}{% endcall %}, 0) AS total,
        greatest(0{% for c in classes %},
            CASE WHEN winner = {{ c.id }} THEN 0 ELSE m{{ c.id }} END{% endfor %}) AS runner_up
    FROM {{ ref("scored") }}
) AS compared
