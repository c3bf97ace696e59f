-- forms -> first_of_form: the row and the start of the first cell in one of the given forms, and how many
-- such cells differ.
SELECT min(sqlfce_row), regexp_replace(arg_min(cell, sqlfce_row), '(?s)^(.{60}).+', '\1…'), count(DISTINCT cell)
FROM {{ ref("forms") }} WHERE form IN ({{ forms }})
