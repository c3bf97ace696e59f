-- A sheet's cells as text, and as numbers where they are stored so -> sheet: the text, with numbers at full
-- precision, dates without midnight and times without a date.
SELECT
{% for field in fields %}
    {% set cell, number = field.cell, name("number" ~ loop.index) %}
    CASE WHEN {{ number }} IS NULL OR {{ cell }} IN ('true', 'false')
            THEN regexp_replace({{ cell }}, '^1899-12-31 ([\d:.]+)$|^(\d{4}-\d\d-\d\d) 00:00:00$', '\1\2')
        WHEN {{ number }} = round({{ number }}) AND abs({{ number }}) < 1e18 THEN CAST(CAST({{ number }} AS BIGINT) AS TEXT)
        ELSE CAST({{ number }} AS TEXT) END AS {{ cell }},
{% endfor %}
FROM {{ table }}
