-- A table of text -> filled_rows: the rows that hold more than white space; a row like `header` is an error.
-- The tests of the first cell spare nearly every row the others.
{% set cells = fields | map(attribute="cell") | list %}
SELECT * FROM {{ table }}
WHERE CASE {% if header %}WHEN {{ cells[0] }} IS NOT DISTINCT FROM {{ header[0] }} AND [{{ cells }}] IS NOT DISTINCT FROM [{{ header }}] THEN error('a row repeats the header'){% endif %}
    WHEN {{ cells[0] }} BETWEEN '!' AND '~' THEN TRUE ELSE regexp_matches(concat({{ cells }}), '[^\s\pZ\v\x1c-\x1f\x85]') END
