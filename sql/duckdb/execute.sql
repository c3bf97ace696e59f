EXECUTE {{ statement }}(CAST([{% for row in rows %}[{{ row }}]{% if not loop.last %}, {% endif %}{% endfor %}] AS TEXT[][]))
