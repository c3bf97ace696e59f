-- given -> rounded: a value that a coarser type would change, if there is one.
SELECT CAST(given.{{ name(column.name) }} AS {{ TEXT }})
FROM {{ ref("given") }}
WHERE CAST(given.{{ name(column.name) }} AS {{ type }}) <> given.{{ name(column.name) }}
LIMIT 1
