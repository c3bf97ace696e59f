-- beliefs, sample -> out_of_fold: each row's memberships m1 to mC from the bag that held it out.
SELECT sample.row_number, beliefs.class_id, held_weight AS weight, own{% for c in classes %}, p{{ c }} AS m{{ c }}{% endfor %}

FROM {{ ref("beliefs") }}
JOIN {{ ref("sample") }} ON sample.row_id = beliefs.row_id AND sample.fold = beliefs.bag
