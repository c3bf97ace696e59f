-- answers -> scored: what is reported of each row's answer.
SELECT
    row_number, {% for column in carried %}{{ name(column) }}, {% endfor %}n_missing, n_unseen, n_out_of_range,
    winner, membership, {% for c in classes %}m{{ c.id }}, {% endfor %}jdcn, support, tied
{%- for added, (column, lowest) in thresholds.items() %},
    {{ name(column) }} >= {{ lowest }} AS {{ name(added) }}
{%- endfor %}

FROM {{ answers }}
