-- cells -> class_counts: each class and its rows. NULL stands for the rows without a class.
SELECT class_value, {% if is_grouped %}CAST(sum(row_count) AS BIGINT){% else %}count(*){% endif %} AS row_count, min(row_number) AS first_row
FROM {{ ref("cells") }}
GROUP BY class_value
LIMIT {{ limit }}
