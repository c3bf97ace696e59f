-- The rows that hold more than white space. The first test spares nearly every row the second.
SELECT * FROM {{ table }}
WHERE CASE
    WHEN {{ cells[0] }} BETWEEN '!' AND '~' THEN TRUE
    ELSE regexp_matches(concat({{ cells }}), '[^\s\pZ\v\x1c-\x1f\x85]')
END
