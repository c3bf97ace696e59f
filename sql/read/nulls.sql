-- The user's rows, with NULL for the values that --null names. Runs on every engine.
SELECT
{% for column in columns %}
    {% set cell = name(column.name) %}
    {% if column.family == "float" and numbers %}
    CASE WHEN {{ cell }} IN ({% for number in numbers %}CAST({{ number }} AS REAL){% if not loop.last %}, {% endif %}{% endfor %}) THEN NULL ELSE {{ cell }} END
    {%- elif column.family in ("integer", "double", "decimal") and numbers %}
    CASE WHEN CAST({{ cell }} AS {{ DOUBLE }}) IN ({{ numbers }}) THEN NULL ELSE {{ cell }} END
    {%- elif column.family in ("text", "boolean", "date", "timestamp", "time") %}
    CASE WHEN trim(CAST({{ cell }} AS {{ TEXT }})) IN ({{ words }}) THEN NULL ELSE {{ cell }} END
    {%- else %}
    {{ cell }}
    {%- endif %} AS {{ cell }}{% if not loop.last %},{% endif %}

{% endfor %}
FROM {{ table }}
