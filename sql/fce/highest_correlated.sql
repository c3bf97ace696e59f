-- jdcn -> highest_correlated: the highest correlated set D' (equations 3 and 4).
-- It holds every training row that ties for the top JDCN.
SELECT query_id, pattern_id, jdcn
FROM (
    SELECT *, rank() OVER (PARTITION BY query_id ORDER BY jdcn DESC) AS jdcn_rank
    FROM {{ ref("jdcn") }}
) AS ranked
WHERE jdcn_rank = 1
