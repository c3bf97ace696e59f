-- training, folds -> the rows {% if inside %}in{% else %}outside{% endif %} one fold.
SELECT * FROM training
WHERE row_number IN (SELECT row_number FROM folds WHERE fold {% if inside %}={% else %}<>{% endif %} {{ fold }})
