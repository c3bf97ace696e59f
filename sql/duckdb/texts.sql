-- table -> texts: its first rows, each value as the text that it reads back from.
SELECT {% for column in columns %}CAST({{ name(column.name) }} AS TEXT){% if not loop.last %}, {% endif %}{% endfor %}

FROM {{ table }}
LIMIT {{ most }}
