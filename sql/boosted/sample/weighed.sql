-- drawn -> weighed: what each row of the sample counts for, as a whole number.
SELECT *, greatest(floor({% if is_weighted %}row_weight * {% endif %}CASE class_id
{% for class_id, factor in factors.items() %}
    WHEN {{ class_id }} THEN {{ factor }}
{% endfor %}
END + {{ 0.5 }}), 1) * {{ 1.0 }} AS weight
FROM {{ ref("drawn") }}
