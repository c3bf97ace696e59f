{# Spark hands filters to a JDBC database, which may not compare the type that Spark chose for text. #}
SELECT * FROM {{ table }} WHERE word = 'a' AND whole = 1
