-- A table of text, with NULL for the cells that --null names. -999 also names -999.0.
SELECT * REPLACE (
{% for cell in cells %}
    CASE
        WHEN trim({{ cell }}) IN ({{ words }}) THEN NULL
        WHEN ends_with(trim({{ cell }}), '0') AND regexp_replace(trim({{ cell }}), '(\d)[.,]0+$', '\1') IN ({{ words }}) THEN NULL
        ELSE {{ cell }}
    END AS {{ cell }}{% if not loop.last %},{% endif %}

{% endfor %}
)
FROM {{ table }}
