-- jdcn -> evidence: the {{ nearest }} training rows with the highest JDCN, and any that tie with the last of them.
SELECT jdcn.query_id, jdcn.pattern_id, jdcn.jdcn, cutoffs.support
FROM {{ ref("jdcn") }}
JOIN (
    SELECT query_id, min(jdcn) AS jdcn, sum(row_count) AS support
    FROM (
        SELECT query_id, jdcn, sum(row_count) AS row_count,
            sum(sum(row_count)) OVER (PARTITION BY query_id ORDER BY jdcn DESC) AS so_far
        FROM {{ ref("jdcn") }}
        GROUP BY query_id, jdcn
    ) AS levels
    WHERE so_far - row_count < {{ nearest }}
    GROUP BY query_id
) AS cutoffs ON cutoffs.query_id = jdcn.query_id AND jdcn.jdcn >= cutoffs.jdcn
