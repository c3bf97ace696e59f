{# The types that a model's tables have. #}
SELECT CAST(1 AS BIGINT) AS whole, CAST(0.5 AS DOUBLE) AS fraction, 'a' AS word, TRUE AS flag
