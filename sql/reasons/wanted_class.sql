-- classes -> wanted_class: the class that a caller names, or NULL if the name is empty.
-- A query cannot raise, so a name that is no class fails in a cast of the message.
SELECT CASE WHEN class_id IS NOT NULL OR coalesce(given, '') = '' THEN class_id
    ELSE CAST('positive names no class of the model: ' || given AS INTEGER) END AS class_id
FROM (
    SELECT max(CAST({{ label }} AS {{ TEXT }})) AS given,
        max(CASE WHEN label_text = CAST({{ label }} AS {{ TEXT }}) THEN class_id END) AS class_id
    FROM {{ ref("classes") }}
) AS looked_up
