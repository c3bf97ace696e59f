{% from "rough/_keys.sql" import packed %}
-- codes -> keyed: each row's codes packed into a key. Rows with the same key are indiscernible.
SELECT {% for column in carried %}{{ name(column) }}, {% endfor %}

{% for word in keys.words %}
    {%+ call(field) packed(keys.fields_in(word)) %}c{{ field.attribute.id }}{% endcall %} AS key{{ word }}{% if not loop.last %},{% endif %}

{% endfor %}
FROM {{ ref("codes") }}
