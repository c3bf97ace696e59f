-- The sqlfce model {{ commented(model) }}, for {{ {"duckdb": "DuckDB", "postgres": "PostgreSQL", "spark": "Spark"}[dialect] | safe }}.
-- It predicts {{ commented(fitted.target.name) }} by the method {{ commented(fitted.method) }}, and was trained on {{ fitted.row_count }} rows.
--
-- The rows to score need these columns:
{% for a in fitted.attributes %}
--   {{ commented(a.name) }}: {{ commented(a.kind) }}, read as {{ commented(a.value_type) }}
{% endfor %}
--
-- The script creates the model in the current schema, and overwrites nothing.
{% if routines %}
-- Plain SQL then scores through {% for routine in routines %}{{ commented(routine) }}{% if not loop.last %}, {% endif %}{% endfor %}.
{% endif %}
{% if dialect == "spark" %}
-- Spark has no transactions. The model counts as stored once its last table, the header, exists.
{% else %}
-- It is one transaction: after an error nothing is left.

BEGIN;
{% endif %}
{% if dialect == "postgres" %}
SET LOCAL client_encoding = 'UTF8';
SET LOCAL client_min_messages = warning;
-- The functions keep this path, and "$user" in it would mean another schema for another role.
DO $$ BEGIN
    PERFORM set_config('search_path', quote_ident(current_schema()) || ', ' || current_setting('search_path'), TRUE);
END $$;
{% endif %}
