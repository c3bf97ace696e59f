-- json_records -> json_cells: the value of each key as text; a nested value stays JSON.
SELECT
{% for field in fields %}
    {% if "other" in field.stored %}nullif(json_extract(record, {{ pointers[loop.index0] }}), 'null'){% else %}texts[{{ loop.index }}]{% endif %} AS {{ field.cell }},
{% endfor %}
FROM (SELECT record, json_extract_string(record, [{{ pointers }}]) AS texts FROM {{ ref("json_records") }})
