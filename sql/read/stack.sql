-- Several tables, one below the other, with their columns lined up. A column comes from the table, or
-- from the names of the folders that its files lie in.
{% for table, origins in parts %}
SELECT
    {% for origin in origins %}
        {% if origin.cell and origin.widen %}
    -- Through text, so that the 32-bit 0.7 stays 0.7.
    CAST(CAST({{ origin.cell }} AS TEXT) AS DOUBLE)
        {%- elif origin.cell %}
    {{ origin.cell }}
        {%- elif origin.by_file | length > 1 %}
    CAST([{{ origin.by_file }}] AS TEXT[])[sqlfce_file]
        {%- elif origin.by_file %}
    CAST({{ origin.by_file }} AS TEXT)
        {%- else %}
    NULL
        {%- endif %} AS {{ cells[loop.index0] }}{% if not loop.last %},{% endif %}

    {% endfor %}
FROM {{ table }}
    {% if not loop.last %}
UNION ALL
    {% endif %}
{% endfor %}
