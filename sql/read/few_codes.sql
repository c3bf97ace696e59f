-- A table -> few_codes: for each given column of text, whether it holds nothing but a few whole numbers, or true and false.
SELECT {% for field in fields %}count(DISTINCT {{ field.cell }}) <= {{ most }}
    AND bool_and(regexp_full_match({{ field.cell }}, '0|-?[1-9]\d*|(?i)true|false')),
    {% endfor %}

FROM {{ table }}
