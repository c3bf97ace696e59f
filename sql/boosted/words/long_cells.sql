-- drawn -> long_cells: how many of each column's texts are longer than what is read.
SELECT {% for id in ids %}count(CASE WHEN length(v{{ id }}) > {{ longest_text }} THEN 1 END){% if not loop.last %}, {% endif %}{% endfor %}

FROM {{ ref("drawn") }}
