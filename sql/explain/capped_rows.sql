-- row_evidence -> capped_rows: how many rows have more evidence than the cap lets through.
SELECT count(DISTINCT row_number) FROM {{ ref("row_evidence") }} WHERE support > {{ most }}
