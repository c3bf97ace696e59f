-- Loaded rows under their own column names. COPY does not always store them in their order.
SELECT {% if numbered is defined %}place AS sqlfce_row, {% endif %}
{% for column in names %}f{{ loop.index }} AS {{ column }}{% if not loop.last %}, {% endif %}{% endfor %}

FROM {{ table }} AS loaded
{% if numbered is not defined %}
ORDER BY loaded.place
{% endif %}
