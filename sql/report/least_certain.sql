{% from "encode/_columns.sql" import columns %}
-- margins -> the rows with the smallest margin, and among those the lowest JDCN.
-- Of rows that encode alike only the first is listed, which is the one that names their query.
SELECT row_number, winner, margin, jdcn, support, tied, {{ columns(classes, "m") }}
FROM {{ ref("margins") }}
WHERE row_number = query_id
ORDER BY margin, coalesce(jdcn, 0), row_number
LIMIT {{ most }}
