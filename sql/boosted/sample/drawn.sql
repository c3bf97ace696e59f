-- training, shuffled -> drawn: the rows that the conditions are found on.
-- A large class gives only the rows whose keys sort first, and each of those stands for several.
SELECT training.*, shuffled.shuffle_key
FROM {{ ref("training") }}
JOIN {{ ref("shuffled") }} ON shuffled.row_number = training.row_number
{% if last_keys %}
WHERE CASE shuffled.class_id{% for class_id, key in last_keys.items() %} WHEN {{ class_id }} THEN shuffled.shuffle_key < {{ key }}{% endfor %} ELSE TRUE END
{% endif %}
