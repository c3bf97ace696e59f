{% from "lifecycle/_typed.sql" import typed %}
-- given, stored -> new_rows: those whose key is not in the stored table yet.
SELECT
{% for column in columns or () %}
    {{ typed(column) }} AS {{ column[1] }}{% if not loop.last %},{% endif %}

{% else %}
    given.*
{% endfor %}
FROM {{ ref("given") }}
{% if key %}
WHERE NOT EXISTS (SELECT 1 FROM {{ ref("stored") }} WHERE stored.{{ key[1] }} = {{ typed(key) }})
{% endif %}
