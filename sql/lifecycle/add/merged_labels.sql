-- classes, seen -> merged_labels: every class's label, a new one in the type of the others.
SELECT label, label_text FROM {{ ref("classes") }}
UNION ALL
SELECT CAST({% if is_text %}label_text{% else %}label{% endif %} AS {{ type }}), label_text
FROM {{ ref("seen") }}
WHERE class_id IN ({{ new_ids or [0] }})
