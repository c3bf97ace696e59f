-- Several tables -> stack: one below the other, with their columns lined up. A column comes from the table, or
-- from the names of the folders that its files lie in. A 32-bit 0.7 is widened through text, to stay 0.7.
{% for grid, own in parts %}
{% if not loop.first %}UNION ALL BY NAME {% endif %}SELECT
    {% for key, field in own.items() %}
    {% if field.by_file %}CAST([{{ field.by_file }}] AS TEXT[])[{{ name("sqlfce_file") if field.by_file | length > 1 else 1 }}]
    {%- elif "float" in field.stored and fields[key].stored != field.stored %}CAST(CAST({{ field.cell }} AS TEXT) AS DOUBLE)
    {%- else %}{{ field.cell }}{% endif %} AS {{ fields[key].cell }},
    {% endfor %}
FROM {{ grid.table }}
{% endfor %}
