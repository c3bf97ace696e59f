-- categories -> lengths: how many words some of each column's distinct values have, roughly.
-- Spaces count them, so a key or a URL is one. In a script without spaces, a word has about two characters.
SELECT attribute_id, count(*) AS value_count,
    CAST(sum(CASE WHEN {{ has_match("cell", [paired]) }} THEN length(cell)
        ELSE 2 * (1 + length(cell) - length(replace(cell, ' ', ''))) END) AS {{ DOUBLE }}) / 2 AS word_count
FROM (
    SELECT attribute_id, {{ by_code_point("text_value") }} AS cell
    FROM {{ ref("categories") }}
    WHERE CASE attribute_id{% for id, stride in strides.items() %} WHEN {{ id }} THEN code % {{ stride }}{% endfor %} END = 0
) AS measured
GROUP BY attribute_id
