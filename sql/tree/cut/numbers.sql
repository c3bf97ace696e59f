-- histogram -> numbers: the cells that a cut can lie between. A series is a slot and a class as one number.
SELECT node_id, attribute, slot, slot * {{ class_count }} + class_id AS series, code, mass
FROM {{ ref("histogram") }}
WHERE code > 0{% if uncut %} AND attribute NOT IN ({{ uncut }}){% endif %}
