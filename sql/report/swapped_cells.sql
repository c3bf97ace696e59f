-- probes, partners, swaps -> cells: each probe as it is (swap 0), and with each attribute in turn taken from another probe.
SELECT swaps.swap * {{ size }} + own.probe AS row_number
{%- for value in values %},
    {% if value in swapped %}CASE swaps.swap WHEN {{ swapped.index(value) + 1 }} THEN other.{{ value }} ELSE own.{{ value }} END
    {%- else %}own.{{ value }}{% endif %} AS {{ value }}
{%- endfor %}

FROM {{ ref("probes") }} AS own
JOIN {{ ref("partners") }} ON partners.probe = own.probe
JOIN {{ ref("probes") }} AS other ON other.probe = partners.partner
CROSS JOIN {{ ref("swaps") }}
