-- cells -> renumbered: the new rows, counted on from the model's, with their ids in the type that it has for them.
SELECT
    row_number + {{ offset }} AS row_number, label, class_value{% if weighted %}, row_weight{% endif %}{% for a in attributes %}, v{{ a.id }}{% endfor %}
{% if id_type %}, CAST(training_row AS {{ id_type }}) AS training_row{% endif %}

FROM {{ ref("cells") }}
