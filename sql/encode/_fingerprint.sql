{# A digest of a row's values that is the same on every engine and in any column order.
   Engines print doubles differently, so a number enters as an integer, scaled by a power of two. #}
{% macro portable_text(value, is_text) %}
{% if is_text %}coalesce({{ value }}, '')
{%- else %}coalesce(CAST(CAST(floor(CASE
        WHEN abs({{ value }}) < 4 THEN {{ value }} * {{ 2.0 ** 60 }} WHEN abs({{ value }}) < 4e12 THEN {{ value }} * {{ 2.0 ** 20 }}
        WHEN abs({{ value }}) < 4e24 THEN {{ value }} / {{ 2.0 ** 20 }} ELSE sign({{ value }}) END) AS BIGINT) AS {{ TEXT }}), '')
{%- endif %}
{% endmacro %}

{% macro fingerprint(attributes) %}
substr(md5({% call(group) joined(attributes | sort(attribute="name") | batch(64), "||") %}
    concat_ws('|', ''{% for a in group %}{% set value %}v{{ a.id }}{% endset %},
        {{ portable_text(value, a.is_text) }}{% endfor %})
{% endcall %}), 1, 16)
{%- endmacro %}
