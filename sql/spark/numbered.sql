-- placed, parts -> numbered: the user's rows from 1 on. No row leaves its partition, as it would for a window.
{% if several %}
SELECT /*+ BROADCAST(parts) */ parts.rows_before + placed.sqlfce_place + 1 AS sqlfce_row,
    placed.* EXCEPT (sqlfce_part, sqlfce_place)
FROM {{ ref("placed") }}
JOIN {{ ref("parts") }} ON parts.part = placed.sqlfce_part
{% else %}
SELECT sqlfce_place + 1 AS sqlfce_row, * EXCEPT (sqlfce_part, sqlfce_place) FROM {{ ref("placed") }}
{% endif %}
