{% from "encode/_planes.sql" import planes %}
{% from "encode/_fingerprint.sql" import fingerprint %}
-- training, encoded, patterns -> members: the pattern of each training row.
SELECT named.row_number, named.training_row, patterns.pattern_id, named.fingerprint{% if weighted is true %}, encoded.row_weight{% endif %}

FROM {{ ref("encoded") }}
JOIN {{ ref("patterns") }} USING (class_id, {{ planes(layout) }})
JOIN (
    SELECT row_number, {% if has_id %}training_row{% else %}row_number AS training_row{% endif %},
        {{ fingerprint(layout.attributes) }} AS fingerprint
    FROM {{ ref("training") }}
) AS named ON named.row_number = encoded.row_number
