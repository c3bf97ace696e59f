{% from "encode/_fingerprint.sql" import fingerprint %}
-- training, folds -> fold_twins: how many rows equal a row of another fold on every attribute, before binning.
SELECT CAST(coalesce(sum(copies), 0) AS BIGINT)
FROM (
    SELECT count(*) AS copies
    FROM (SELECT row_number, {{ fingerprint(attributes) }} AS fingerprint FROM {{ ref("training") }}) AS digested
    JOIN {{ ref("folds") }} ON folds.row_number = digested.row_number
    GROUP BY fingerprint
    HAVING min(fold) < max(fold)
) AS spread
