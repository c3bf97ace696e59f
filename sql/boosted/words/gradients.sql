-- terms, residuals -> gradients: the residuals summed over each term's rows. The constant's have the whole loss.
SELECT term_id, bag, sum(loss) AS loss{% for c in classes %}, sum(factor * r{{ c }}) AS g{{ c }}{% endfor %}

FROM {{ ref("terms") }}
JOIN {{ ref("residuals") }} USING (row_id)
GROUP BY term_id, bag
