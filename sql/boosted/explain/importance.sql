-- changes -> importance: how far each attribute's conditions move the scores of the training rows, in all.
SELECT attribute_id, CAST(sum(row_count * {% call(c) sum_over(classes) %}CAST(abs(e{{ c.id }}) AS BIGINT){% endcall %}) AS {{ DOUBLE }})
FROM {{ ref("changes") }}
GROUP BY attribute_id
