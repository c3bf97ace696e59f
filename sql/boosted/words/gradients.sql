-- terms, residuals -> gradients: the residuals summed over each term's rows. The constant's row has the whole loss.
SELECT term_id, sum({% call(b) sum_over(bags) %}loss{{ b }}{% endcall %}) AS loss
{%- for b in bags %}{% for c in classes %},
    sum(factor * r{{ b }}_{{ c }}) AS g{{ b }}_{{ c }}
{%- endfor %}{% endfor %}

FROM {{ ref("terms") }}
JOIN {{ ref("residuals") }} USING (row_id)
GROUP BY term_id
