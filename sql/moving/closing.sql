{% if statements %}
-- Scoring.
{% endif %}
{% for statement in statements %}
{{ statement }};

{% endfor %}
{% if dialect != "spark" %}
COMMIT;
{% endif %}
