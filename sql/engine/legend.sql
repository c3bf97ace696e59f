{# The comment that `--sql` puts before the first statement that knows attributes by number. #}
-- Attributes go by number: v1 is the value of attribute 1, and c1 its code (0 if missing).
{% for a in attributes %}
--   v{{ a.id }}, c{{ a.id }}: {{ commented(a.name) }}
{% endfor %}
