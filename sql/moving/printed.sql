-- A table in the local engine -> printed: its rows, with text for the values that have no literal of their own.
SELECT {% for column, cast in columns %}{% if cast %}CAST({{ column }} AS TEXT){% else %}{{ column }}{% endif %}{% if not loop.last %}, {% endif %}{% endfor %}

FROM {{ table }}
