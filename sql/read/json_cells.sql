-- In: json_records. Out: the value of each key as text; a nested value stays JSON.
SELECT
{% for field in fields %}
    {% if field.nested %}
    nullif(json_extract(record, {{ pointers[loop.index0] }}), 'null')
    {%- else %}
    texts[{{ loop.index }}]
    {%- endif %} AS {{ field.cell }}{% if not loop.last %},{% endif %}

{% endfor %}
FROM (SELECT record, json_extract_string(record, [{{ pointers }}]) AS texts FROM {{ ref("json_records") }})
