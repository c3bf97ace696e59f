-- The user's rows -> nulls: with NULL for the values that --null names. Runs on every engine. In a text file's
-- cells, whose family is not known yet, -999 also names -999.0.
SELECT
{% for column in columns %}
    {% set cell = name(column.name) %}
    CASE WHEN {% if column.family == "float" and numbers %}{{ cell }} IN ({% for number in numbers %}CAST({{ number }} AS REAL){% if not loop.last %}, {% endif %}{% endfor %})
    {%- elif column.family in ("integer", "double", "decimal") and numbers %}CAST({{ cell }} AS {{ DOUBLE }}) IN ({{ numbers }})
    {%- elif column.family in ("text", "boolean", "date", "timestamp", "time") %}trim(CAST({{ cell }} AS {{ TEXT }})) IN ({{ words }})
    {%- elif column.family == "unknown" %}trim({{ cell }}) IN ({{ words }}) THEN NULL WHEN NOT ends_with(trim({{ cell }}), '0') THEN {{ cell }}
        WHEN regexp_replace(trim({{ cell }}), '(\d)[.,]0+$', '\1') IN ({{ words }})
    {%- else %}FALSE{% endif %} THEN NULL ELSE {{ cell }} END AS {{ cell }}{% if not loop.last %},{% endif %}

{% endfor %}
FROM {{ table }}
