{% from "encode/_cell.sql" import missing_words %}
-- cells -> class_counts: each class and its rows. NULL stands for the rows without a class.
SELECT class_value, {% if is_grouped %}CAST(sum(row_count) AS BIGINT){% else %}count(*){% endif %} AS row_count, min(row_number) AS first_row,
    {%+ if is_text %}lower(class_value) IN ({{ missing_words() }}){% else %}FALSE{% endif %} AS looks_missing
FROM {{ ref("cells") }}
GROUP BY class_value
LIMIT {{ limit }}
