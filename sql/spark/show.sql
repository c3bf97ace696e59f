SHOW {{ kind }}{% if schema %} IN {{ schema }}{% endif %}
