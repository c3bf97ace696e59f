-- result -> part: the rows that came from one input file, without the columns that name its folders.
SELECT {{ columns }}
FROM {{ ref("result") }}
{% if count is not none %}
LIMIT {{ count }} OFFSET {{ start }}
{% endif %}
