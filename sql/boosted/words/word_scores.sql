-- cell_scores -> word_scores: the same, summed over a row's texts.
SELECT {{ key }}{% for c in classes %}, CAST(sum(x{{ c.id }}) AS BIGINT) AS x{{ c.id }}{% endfor %}

FROM {{ cell_scores }}
GROUP BY {{ key }}
