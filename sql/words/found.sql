-- folded -> found: the words of each cell, each once. A word is a run of letters and digits,
-- one or two characters of a script without spaces, or a sign.
SELECT DISTINCT {{ key }}, attribute_id, word
FROM (SELECT {{ key }}, attribute_id, {{ each_match("cell", [word]) }} AS word FROM {{ folded }}) AS matches
