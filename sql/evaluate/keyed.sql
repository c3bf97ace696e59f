-- cells, training -> keyed: each training row with the value that its fold goes by.
SELECT training.row_number, training.class_id, cells.split_key
FROM {{ ref("training") }}
JOIN {{ ref("cells") }} ON cells.row_number = training.row_number
