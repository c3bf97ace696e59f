-- training, members -> known_ids: how many of the new rows have an id that the model has already.
SELECT count(*) FROM {{ ref("training") }} WHERE training_row IN (SELECT training_row FROM {{ ref("members") }})
