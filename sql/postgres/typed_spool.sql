-- read_spool -> typed_spool: the same under the columns' own names and types.
SELECT
{% for column, type in columns %}
{% set x %}read_spool.f{{ loop.index0 }}{% endset %}
    {% if type == "BLOB" %}unhex(substr({{ x }}, 3))
    {%- elif type == "INTERVAL" %}CAST(replace({{ x }}, '+', '') AS INTERVAL)
    {%- elif type in ("DATE", "TIMESTAMP", "TIMESTAMPTZ") %}CAST(regexp_replace({{ x }}, '^(\S+)(.*) BC$', '\1 (BC)\2') AS {{ type }})
    {%- else %}CAST({{ x }} AS {{ type }}){% endif %} AS {{ name(column) }}{% if not loop.last %},{% endif %}

{% endfor %}
FROM {{ ref("read_spool") }}
