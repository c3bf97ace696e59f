-- out_of_fold -> levels: for each class, the weight of its own rows and of the others at each membership.
-- Memberships go by their log odds in steps of 1/256, which bounds the result.
SELECT scored_class, floor(256 * ln((m + {{ 1e-9 }}) / ({{ 1 + 1e-9 }} - m))) AS level,
    sum(CASE WHEN class_id = scored_class THEN weight ELSE 0 END) AS own_weight,
    sum(CASE WHEN class_id = scored_class THEN 0 ELSE weight END) AS other_weight
FROM (
    {% set memberships %}{% for c in classes %}m{{ c }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
    SELECT class_id, weight, {{ unpivot(classes, memberships, "scored_class", "m") }} FROM {{ ref("out_of_fold") }}
) AS long_form
GROUP BY 1, 2
ORDER BY 1, 2
