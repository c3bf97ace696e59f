-- answers -> how many rows and true classes there are.
SELECT count(*), count(DISTINCT class_value) FROM {{ ref("answers") }}
