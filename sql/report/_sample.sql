{# A key that scatters row numbers alike on every engine: Knuth's multiplicative hash. #}
{% macro scattered(column) %}(CAST({{ column | safe }} AS BIGINT) % 2147483647 * 2654435761 % 4294967296){% endmacro %}
