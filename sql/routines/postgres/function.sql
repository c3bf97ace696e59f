CREATE FUNCTION {{ function }}(sqlfce_source {% if one_row %}JSONB{% else %}REGCLASS{% endif %}
{%- for argument, default in routine.arguments.items() %}, {{ name(argument) }} BIGINT DEFAULT {{ default }}{% endfor %})
RETURNS TABLE (
{% for column, type in types.items() %}
    {{ name(column) }} {{ type }}{% if type is not string %}%TYPE{% endif %}{% if not loop.last %},{% endif %}

{% endfor %}
)
LANGUAGE plpgsql STABLE STRICT
{% if not function.qualifiers %}
SET search_path FROM CURRENT
{% endif %}
SET jit = off SET enable_nestloop = on SET work_mem = '64MB' SET extra_float_digits = 1 SET IntervalStyle = postgres
{% if one_row %}
{# Planned once a session, to reach the model through its indexes. #}
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_mergejoin = off SET random_page_cost = 1
ROWS 1
{% else %}
SET plan_cache_mode = force_custom_plan SET synchronize_seqscans = off
{% endif %}
AS {{ body }}
