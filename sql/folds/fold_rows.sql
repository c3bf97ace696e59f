-- training, folds -> fold_rows: the rows {% if inside %}in{% else %}outside{% endif %} one fold.
SELECT * FROM {{ ref("training") }}
WHERE row_number IN (SELECT row_number FROM {{ ref("folds") }} WHERE fold {% if inside %}={% else %}<>{% endif %} {{ fold }})
