-- Scoring.
{% for statement in statements %}
{{ statement }};

{% endfor %}
{% if routines.has_transactions %}
COMMIT;
{% endif %}
