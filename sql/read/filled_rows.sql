-- The rows that hold more than white space. The first test spares nearly every row the second.
SELECT * FROM {{ table }}
WHERE CASE
{% if header %}
    WHEN {% call(index) joined(range([cells | length, 8] | min), "AND") %}{{ cells[index] }} = {{ header[index] }}{% endcall %}

        THEN error('a row starts like the header')
{% endif %}
    WHEN {{ cells[0] }} BETWEEN '!' AND '~' THEN TRUE
    ELSE regexp_matches(concat({{ cells }}), '[^\s\pZ\v\x1c-\x1f\x85]')
END
