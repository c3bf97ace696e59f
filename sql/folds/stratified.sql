-- training, shuffled -> stratified: of each class, the rows whose key comes before a last one, if it has one.
SELECT * FROM {{ ref("training") }}
WHERE row_number IN (
    SELECT row_number FROM {{ ref("shuffled") }}
    WHERE TRUE
{% for class_id, last_key in last_keys.items() %}
        AND (class_id <> {{ class_id }} OR shuffle_key < {{ last_key }})
{% endfor %}
)
