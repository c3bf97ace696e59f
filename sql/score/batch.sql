-- encoded -> batch: as many rows as the memory limit allows at once.
SELECT * FROM {{ ref("encoded") }}{% if first is not none %} WHERE row_number BETWEEN {{ first }} AND {{ last }}{% endif %}
