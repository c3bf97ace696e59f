-- A pipeline's last step -> result: its rows in exactly the types that the function declares.
SELECT
{% for column, type in types.items() %}
    {% if type is string %}CAST(result.{{ name(column) }} AS {{ type }}){% else %}result.{{ name(column) }}{% endif %}{% if not loop.last %},{% endif %}

{% endfor %}
FROM {{ result }} AS result
