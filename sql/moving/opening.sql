-- The sqlfce model {{ commented(model) }}, for {{ commented(routines.dialect.name) }}.
-- It predicts {{ commented(fitted.target.name) }} by the method {{ commented(fitted.method) }}, and was trained on {{ fitted.row_count }} rows.
--
-- The rows to score need these columns:
{% for a in fitted.attributes %}
--   {{ commented(a.name) }}: {{ commented(a.kind) }}, read as {{ commented(a.value_type) }}
{% endfor %}
--
-- The script creates the model in the current schema, and overwrites nothing.
-- Plain SQL then scores through:
{% for routine in routines.names(model) %}
--   {{ commented(routine) }}
{% endfor %}
{% if routines.has_transactions %}
-- It is one transaction: after an error nothing is left.

BEGIN;
{% else %}
-- This engine has no transactions. The model counts as stored once its last table, the header, exists.
{% endif %}
{{ routines.script_opening() }}
