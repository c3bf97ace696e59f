-- The columns of a table that COPY will fill.
SELECT CAST(NULL AS BIGINT) AS place{% for type in types %}, CAST(NULL AS {{ type }}) AS f{{ loop.index }}{% endfor %}

WHERE FALSE
