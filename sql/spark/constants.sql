{# A few rows held in Python, as a SELECT for Spark, which parses one string far faster than thousands
   of literals. The word NULL is no number, so it is cast to NULL. #}
SELECT {% for column, type in types.items() %}TRY_CAST({{ column }} AS {{ type }}) AS {{ column }}{% if not loop.last %}, {% endif %}{% endfor %}

FROM inline(arrays_zip(
{% for type in types.values() %}
    {% set cells = rows | map(attribute=loop.index0) | list or [none] %}
    {% if type == TEXT %}
    `array`({{ cells }})
    {%- else %}
    split({{ list_text(cells)[1:-1] }}, ',')
    {%- endif %}{% if not loop.last %},{% endif %}

{% endfor %}
)) AS constants ({{ types | list }})
{% if not rows %}
WHERE FALSE
{% endif %}
