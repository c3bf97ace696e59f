-- In: a sheet's cells three times over: as text, as numbers, and as marks on the cells stored as numbers.
-- Out: the text, with numbers at full precision, dates without midnight and times without a date.
SELECT
{% for cell in cells %}
    {% set number, stored = name("number" ~ loop.index), name("stored" ~ loop.index) %}
    CASE
        WHEN {{ stored }} IS NULL OR {{ cell }} IN ('true', 'false')
            THEN regexp_replace({{ cell }}, '^1899-12-31 ([\d:.]+)$|^(\d{4}-\d\d-\d\d) 00:00:00$', '\1\2')
        WHEN {{ number }} = round({{ number }}) AND abs({{ number }}) < 1e18 THEN CAST(CAST({{ number }} AS BIGINT) AS TEXT)
        ELSE CAST({{ number }} AS TEXT)
    END AS {{ cell }}{% if not loop.last %},{% endif %}

{% endfor %}
FROM {{ table }}
