{# A few rows held in Python, as a SELECT for DuckDB, which parses one string far faster than
   thousands of literals. #}
SELECT
{% for column, type in types.items() %}
    {% set cells = rows | map(attribute=loop.index0) | list %}
    {% if type == TEXT %}
    unnest(CAST([{{ cells }}] AS {{ type }}[]))
    {%- else %}
    unnest(CAST({{ list_text(cells) }} AS {{ type }}[]))
    {%- endif %} AS {{ column }}{% if not loop.last %},{% endif %}

{% endfor %}
