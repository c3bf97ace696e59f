-- training, folds -> fold_rows: the rows {% if inside %}in{% elif forward %}before{% else %}outside{% endif %} one fold.
SELECT * FROM {{ ref("training") }}
WHERE row_number IN (SELECT row_number FROM {{ ref("folds") }} WHERE fold {% if inside %}={% elif forward %}<{% else %}<>{% endif %} {{ fold }})
